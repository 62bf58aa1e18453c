//go:build !amd64

package rank

func indexesAVX2([]uint32, []uint8, *[9]uint8, *[16]uint8) { panic("no AVX2 on this architecture") }
