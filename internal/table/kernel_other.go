//go:build !amd64

package table

func lookUpAVX2([]uint8, *[flatSpan]uint8, []uint32) { panic("no AVX2 on this architecture") }
