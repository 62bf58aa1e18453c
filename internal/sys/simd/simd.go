// Package simd chooses between the vector kernels and their portable twins.
//
// A package with kernels keeps a Table of them. Its portable entry is always
// compiled, and a file for each architecture adds the others. An object picks its
// entry once, when it is made, and calls it without asking again.
package simd

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Kernel names a set of inner loops. All sets give the same results.
type Kernel uint8

// The kernels.
const (
	Portable Kernel = iota
	AVX2            // with the BMI and POPCNT instructions of the same processors
	NEON            // which every arm64 processor has
)

// Table holds a function, or a struct of them, for each kernel that a package has.
type Table[T any] map[Kernel]T

// For returns a kernel's entry, or the portable one if the package has none for it.
func (t Table[T]) For(k Kernel) T {
	if entry, found := t[k]; found {
		return entry
	}
	return t[Portable]
}

func (k Kernel) String() string { return [...]string{"portable", "avx2", "neon"}[k] }

// Available lists the kernels that this processor can run, fastest last.
func Available() []Kernel {
	switch {
	case runtime.GOARCH == "arm64":
		return []Kernel{Portable, NEON}
	case runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT:
		return []Kernel{Portable, AVX2}
	}
	return []Kernel{Portable}
}

// Best returns the fastest kernel, unless BATCH_SIMD=off asks for the portable one.
func Best() Kernel {
	if os.Getenv("BATCH_SIMD") == "off" {
		return Portable
	}
	all := Available()
	return all[len(all)-1]
}
