//go:build unix && !linux

package main

func adoptOrphans() (ok bool) { return false }
