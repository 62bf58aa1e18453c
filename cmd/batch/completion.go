package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"batch/internal/sys/quote"
)

// The scripts hold every word that they offer, so completing never runs batch.

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a completion script", ArgsUsage: "bash|zsh|fish",
		Description: examples(
			"source <(batch completion bash)",
			"batch completion zsh > \"${fpath[1]}/_batch\"",
			"batch completion fish > ~/.config/fish/completions/batch.fish"),
		Flags: []cli.Flag{option("name", "", "complete the command `NAME`, if batch is installed under another (default: batch)")},
		Action: func(c *cli.Context) error {
			f := &flagReader{Context: c}
			name := parsed(f, "name", "batch", parseCommandName)
			script := map[string]func(string, []completion) string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Args().First()]
			if script == nil || c.NArg() != 1 {
				f.failf("completion takes one of bash, zsh and fish, not %s", quote.Text(strings.Join(c.Args().Slice(), " ")))
			}
			if f.err != nil {
				return f.err
			}
			return printOut(script(name, completions(c.App)))
		},
	}
}

func parseCommandName(name string) (string, error) {
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", fmt.Errorf("want letters, digits, and any of %q", "-_.")
	}
	return name, nil
}

// completion is what may follow one command.
type completion struct {
	path  string   // "" for batch itself
	words []string // none if files may
	flags []cli.Flag
}

func completions(app *cli.App) []completion {
	all := []completion{{words: commandNames(app.Commands), flags: app.VisibleFlags()}}
	eachCommand(app.Commands, "", func(path string, c *cli.Command) {
		entry := completion{path, commandNames(c.Subcommands), c.VisibleFlags()}
		if !slices.Contains(entry.flags, cli.HelpFlag) {
			entry.flags = append(entry.flags, cli.HelpFlag)
		}
		if path == "completion" {
			entry.words = strings.Split(c.ArgsUsage, "|")
		}
		all = append(all, entry)
	})
	return all
}

// valuesOf returns the choices of a flag, or "" if its value is free.
func valuesOf(flag cli.Flag) string {
	if offered, ok := flag.(*offering); ok {
		return strings.Join(offered.values, " ")
	}
	return ""
}

func spellings(flag cli.Flag) (all []string) {
	for _, name := range flag.Names() {
		all = append(all, "--"[:min(len(name), 2)]+name)
	}
	return all
}

// chooseWords is shell code, for bash and zsh alike, that sets offer from line, prev and cur.
func chooseWords(all []completion) string {
	var code strings.Builder
	code.WriteString("  case \"$line \" in\n")
	for _, c := range slices.Backward(all) {
		var flags []string
		fmt.Fprintf(&code, "  '%s'*)\n    offer='%s'\n    case $prev in\n", strings.TrimLeft(c.path+" ", " "), strings.Join(c.words, " "))
		for _, flag := range c.flags {
			flags = append(flags, spellings(flag)...)
			if valuesOf(flag) != "" {
				fmt.Fprintf(&code, "    %s) offer='%s' ;;\n", strings.Join(spellings(flag), "|"), valuesOf(flag))
			}
		}
		fmt.Fprintf(&code, "    *) case $cur in -*) offer='%s' ;; esac ;;\n    esac ;;\n", strings.Join(flags, " "))
	}
	return code.String() + "  esac\n"
}

func bashScript(name string, all []completion) string {
	return fmt.Sprintf(`_%[1]s() {
  local line="${COMP_WORDS[*]:1:COMP_CWORD-1}" cur="${COMP_WORDS[COMP_CWORD]}" prev="${COMP_WORDS[COMP_CWORD-1]}" offer word kept
  # The shell usually breaks --format=NAME into three words, but need not.
  if [[ $cur == = ]]; then cur=
  elif [[ $prev == = ]]; then prev=${COMP_WORDS[COMP_CWORD-2]}
  elif [[ $cur == --*=* ]]; then prev=${cur%%%%=*} kept=${cur%%%%=*}= cur=${cur#*=}; fi
%[2]s  COMPREPLY=()
  for word in $offer; do
    if [[ $word == "$cur"* ]]; then COMPREPLY+=("$kept$word"); fi
  done
}
complete -o default -F _%[1]s %[1]s
`, name, chooseWords(all))
}

func zshScript(name string, all []completion) string {
	return fmt.Sprintf(`#compdef %[1]s
_%[1]s() {
  local line="${words[2,CURRENT-1]}" cur="${words[CURRENT]}" prev="${words[CURRENT-1]}" offer
  if [[ $cur == --*=* ]]; then prev=${cur%%%%=*} cur=${cur#*=}; compset -P 1 '*='; fi
%[2]s  if [[ -n $offer ]]; then compadd -- ${=offer}; else _files; fi
}
if [[ ${funcstack[1]} == _%[1]s ]]; then _%[1]s "$@"; else compdef _%[1]s %[1]s; fi
`, name, chooseWords(all))
}

func fishScript(name string, all []completion) string {
	var code strings.Builder
	for _, c := range all {
		when := "__fish_use_subcommand"
		if c.path != "" {
			when = "__fish_seen_subcommand_from " + strings.ReplaceAll(c.path, " ", "; and __fish_seen_subcommand_from ")
		}
		prefix := fmt.Sprintf("complete -c %s -n '%s'", name, when)
		if len(c.words) > 0 {
			words := strings.Join(c.words, " ")
			fmt.Fprintf(&code, "%s -n 'not __fish_seen_subcommand_from %s' -f -a '%s'\n", prefix, words, words)
		}
		for _, flag := range c.flags {
			code.WriteString(prefix + " -l " + strings.Join(flag.Names(), " -s "))
			if _, isToggle := flag.(*cli.BoolFlag); valuesOf(flag) != "" {
				code.WriteString(" -x -a '" + valuesOf(flag) + "'")
			} else if !isToggle {
				code.WriteString(" -r")
			}
			code.WriteString(" -d '" + strings.NewReplacer("`", "", `\`, `\\`, "'", `\'`).Replace(usageOf(flag)) + "'\n")
		}
	}
	return code.String()
}
