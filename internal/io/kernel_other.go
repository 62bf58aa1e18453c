//go:build !amd64

package io

func gather16AVX2([]uint8, []byte, int, int, *gatherPlan) int { panic("no AVX2 on this architecture") }

var gather32AVX2, gather48AVX2, gather64AVX2 = gather16AVX2, gather16AVX2, gather16AVX2

func compactAVX2([]byte, []byte, int, *[16]uint8) (cells, lines int) {
	panic("no AVX2 on this architecture")
}
