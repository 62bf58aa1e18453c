package main

import (
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// version is in the source so that every way of building agrees on it. The
// Makefile reads it from here.
const version = "1.2.0"

func versionCommand() *cli.Command {
	return &cli.Command{
		Name: "version", Usage: "print the version", Description: examples("batch version"),
		Action: func(c *cli.Context) error {
			f := flagReader{Context: c}
			if f.noArguments(); f.err != nil {
				return f.err
			}
			return printVersion()
		},
	}
}

func printVersion() error { return printOut("batch " + fullVersion() + "\n") }

// fullVersion adds the commit, if the build recorded one.
func fullVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return version
	}
	commit, modified := "", ""
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(12, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			modified = ", modified"
		}
	}
	if commit == "" {
		return version
	}
	return version + " (" + commit + modified + ")"
}
