//go:build !linux

package partial

import (
	"errors"
	"iter"
	"os"
)

func startWriteback(*os.File, int64, int64) {}

func syncFileSystems(iter.Seq[string]) error { return errors.ErrUnsupported }
