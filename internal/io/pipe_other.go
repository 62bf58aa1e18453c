//go:build !linux

package io

import "os"

func widenPipe(*os.File) {}
