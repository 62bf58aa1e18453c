//go:build !amd64

package format

func spellLongAVX2([]byte, []uint8, *quadTable) int { panic("no AVX2 on this architecture") }

var spellShortAVX2 = spellLongAVX2
