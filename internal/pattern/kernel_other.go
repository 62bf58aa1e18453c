//go:build !amd64

package pattern

func probeAVX2(*uint64, uint64, *uint64, int, *uint16) {
	panic("no AVX2 on this architecture")
}
