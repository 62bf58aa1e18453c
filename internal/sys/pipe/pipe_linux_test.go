package pipe

import (
	"bytes"
	"os"
	"testing"

	"batch/internal/reference"
)

func TestSplicingKeepsEveryByte(t *testing.T) {
	r, sent := reference.Random(1), make([]byte, 6*Busy)
	for i := range sent {
		sent[i] = byte(r.Uint32())
	}
	out, in, err := os.Pipe()
	reference.Check(err)
	go func() {
		for rest := sent; len(rest) > 0; {
			rest = rest[reference.Must(in.Write(rest[:min(len(rest), 1+r.IntN(200_000))])):]
		}
		reference.Check(in.Close())
	}()
	source, buffer := &reader{File: out}, make([]byte, 70_000)
	var got []byte
	spliced := 0
	for err == nil {
		var n int
		n, err = source.Read(buffer)
		got = append(got, buffer[:n]...)
		if source.in != nil {
			spliced += n
		}
	}
	if !bytes.Equal(got, sent) || spliced < 4*Busy {
		t.Errorf("%d of %d bytes came, %d by splicing, and then %v", len(got), len(sent), spliced, err)
	}
}
