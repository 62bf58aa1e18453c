// Command asmgen writes one package's AVX2 kernels with avo. It is a module of
// its own, so that building batch does not need avo. Run it with `make generate`. Each
// kernel is declared, with its true types, in its package's dispatch_amd64.go.
package main

import (
	"encoding/binary"
	"flag"
	"log"
	"path/filepath"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lanes is puzzle.Lanes, and cells the size of the board that has kernels of its own.
const (
	lanes = 32
	cells = 9
)

func main() {
	flag.Parse()
	kernels := map[string][]func(*target){
		"rank":     {indexes, indexesOfAnySize},
		"fastpath": {gatherAll, packAll},
		"rows":     {findMarks},
		"pdb":      {expansion},
		"lookup":   {lookUp},
		"format":   {spellBoth},
	}[flag.Lookup("pkg").Value.String()]
	if kernels == nil {
		log.Fatal("-pkg must name a package with kernels")
	}
	dir := flag.Arg(0)
	t := loadTarget(dir)
	ConstraintExpr("amd64")
	for _, kernel := range kernels {
		kernel(t)
	}
	Generate()
	t.writeAssertions(filepath.Join(dir, "kernel_layout_amd64.go"))
}

// constant declares 32 read-only bytes that repeat a pattern.
func constant(name string, pattern ...byte) Mem {
	var data [32]byte
	for i := range data {
		data[i] = pattern[i%len(pattern)]
	}
	symbol := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < len(data); i += 8 {
		DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
	}
	return symbol
}

// op applies a three-operand instruction and returns the result in a new register.
func op(instruction func(...Op), a, b Op) VecVirtual {
	result := YMM()
	instruction(a, b, result)
	return result
}

// op3 is op for the instructions that avo declares with a fixed operand count.
func op3(instruction func(a, b, c Op), a, b Op) VecVirtual {
	result := YMM()
	instruction(a, b, result)
	return result
}

func load(m Mem) VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func slice(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

func length(name string) Register { return Load(Param(name).Len(), GP64()) }

func word32(m Mem) GPVirtual {
	r := GP64()
	MOVL(m, r.As32())
	return r
}

func word16(m Mem) GPVirtual {
	r := GP64()
	MOVWQZX(m, r)
	return r
}

func word8(m Mem) GPVirtual {
	r := GP64()
	MOVBQZX(m, r)
	return r
}

func copyOf(r Op) GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}
