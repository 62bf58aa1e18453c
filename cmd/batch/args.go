package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/fault"
	"batch/internal/sys/quote"
)

// normalise rewrites a command line into the one form that urfave/cli reads as
// users expect: the command, each flag as --name=value, then -- and the files.
func normalise(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	var words, files []string
	commands, flags, path := app.Commands, app.Flags, app.Name
	for len(commands) > 0 && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == args[0] })
		if i < 0 {
			return nil, unknownCommand(path, args[0], commands)
		}
		words, path, args = append(words, args[0]), path+" "+args[0], args[1:]
		commands, flags = commands[i].Subcommands, commands[i].Flags
	}

	rest := argReader{args: args, flags: append(slices.Clone(flags), cli.HelpFlag), command: path}
	for len(rest.args) > 0 {
		switch arg := rest.next(); {
		case arg == "--":
			files, rest.args = append(files, rest.args...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			files = append(files, arg)
		default:
			if err := rest.readFlag(arg); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case slices.Contains(rest.found, "--help"):
		return append(words, "--help"), nil
	case len(files) == 0:
		return append(words, rest.found...), nil
	case len(commands) > 0:
		return nil, unknownCommand(path, files[0], commands)
	}
	return slices.Concat(words, rest.found, []string{"--"}, files), nil
}

func unknownCommand(path, word string, commands []*cli.Command) error {
	if _, err := os.Stat(word); path == "batch" && (err == nil || word == "-" || strings.ContainsAny(word, "./")) {
		return fault.Usagef("%s is not a command; to answer its boards, run: batch solve %s", quote.Text(word), quote.Name(word))
	}
	return fault.Usagef("%s is not a command here%s", quote.Text(word), cmp.Or(didYouMean(word, commandNames(commands)), "; see "+path+" --help"))
}

type argReader struct {
	command string
	args    []string
	flags   []cli.Flag
	found   []string
}

func (r *argReader) next() string {
	arg := r.args[0]
	r.args = r.args[1:]
	return arg
}

// lookUp returns a flag's long name, or "" if there is no such flag.
func (r *argReader) lookUp(name string) (long string, takesValue bool) {
	for _, flag := range r.flags {
		if slices.Contains(flag.Names(), name) {
			_, isToggle := flag.(*cli.BoolFlag)
			return "--" + flag.Names()[0], !isToggle
		}
	}
	return "", false
}

func (r *argReader) longNames() (names []string) {
	for _, flag := range r.flags {
		if visible, ok := flag.(cli.VisibleFlag); ok && visible.IsVisible() {
			names = append(names, "--"+flag.Names()[0])
		}
	}
	return names
}

func commandNames(commands []*cli.Command) (names []string) {
	for _, c := range commands {
		names = append(names, c.Name)
	}
	return names
}

// readFlag takes --name, --name=value, -name, or a run of short flags such as -qj4.
func (r *argReader) readFlag(arg string) error {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	long, takesValue := r.lookUp(name)
	if long == "" && arg[1] != '-' && len(arg) > 2 {
		long, takesValue = r.lookUp(arg[1:2])
		if long != "" && !takesValue && arg[2] != '-' {
			r.found = append(r.found, long)
			if r.readFlag("-"+arg[2:]) == nil {
				return nil
			}
			long = ""
		}
		value, hasValue = arg[2:], true
	}
	switch {
	case long == "" && r.command == "batch":
		return fault.Usagef("%s needs a command before it, as in: batch solve FILE", quote.Text(arg))
	case long == "":
		return fault.Usagef("%s is not a flag of this command%s", quote.Text(arg), cmp.Or(didYouMean("--"+name, r.longNames()), "; see "+r.command+" --help"))
	case hasValue && !takesValue && value == "true":
	case hasValue:
		long += "=" + value
	case takesValue && len(r.args) == 0:
		return fault.Usagef("%s needs a value", long)
	case takesValue:
		long += "=" + r.next()
	}
	r.found = append(r.found, long)
	return nil
}
