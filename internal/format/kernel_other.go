//go:build !amd64

package format

func spellAVX2([]byte, []uint8, *[256][16]byte) int { panic("no AVX2 on this architecture") }
