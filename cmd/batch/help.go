package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	helpWidth  = 80
	helpIndent = 25 // of what is said about a command or a flag
)

// examples ends a command's description.
func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

// printHelp takes the place of urfave/cli's templates, which do not wrap.
func printHelp(w io.Writer, _ string, subject any) {
	var usage, summary, description string
	var commands []*cli.Command
	var flags []cli.Flag
	switch s := subject.(type) {
	case *cli.App:
		usage, summary, description, commands, flags = s.UsageText, s.Usage, s.Description, s.VisibleCommands(), s.VisibleFlags()
	case *cli.Command:
		summary, description, commands, flags = s.Usage, s.Description, s.VisibleCommands(), s.VisibleFlags()
		usage = cmp.Or(s.UsageText, strings.TrimSpace(s.HelpName+" [flags] "+s.ArgsUsage))
	}

	prose, sample, _ := strings.Cut(description, "Examples:")
	text := fmt.Sprintf("Usage: %s\n\n%s\n\nExamples:%s\n", usage, wrap(strings.ToUpper(summary[:1])+summary[1:]+". "+prose, 0), sample)
	if len(commands) > 0 {
		text += "\nCommands:\n"
	}
	for _, c := range commands {
		text += helpRow(c.Name, c.Usage)
	}
	text += "\nFlags:\n"
	for _, flag := range flags {
		text += flagHelp(flag)
	}
	_, _ = io.WriteString(w, text)
}

func flagHelp(flag cli.Flag) string {
	names := spellings(flag)
	slices.Reverse(names)
	heading, usage := strings.Join(names, ", "), usageOf(flag)
	if len(names) == 1 {
		heading = "    " + heading
	}
	if parts := strings.Split(usage, "`"); len(parts) == 3 {
		heading += " " + parts[1]
	}
	return helpRow(heading, strings.ReplaceAll(usage, "`", ""))
}

func usageOf(flag cli.Flag) string {
	documented, _ := flag.(cli.DocGenerationFlag)
	return documented.GetUsage()
}

func helpRow(heading, text string) string {
	row := fmt.Sprintf("  %-*s", helpIndent-2, heading+" ")
	if len(row) > helpIndent {
		row = "  " + heading + "\n" + strings.Repeat(" ", helpIndent)
	}
	return row + wrap(text, helpIndent) + "\n"
}

// wrap fills lines with words, given how far each is indented.
func wrap(text string, indent int) string {
	var wrapped strings.Builder
	column := indent
	for i, word := range strings.Fields(text) {
		if i > 0 && column+1+len(word) > helpWidth {
			wrapped.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		} else if i > 0 {
			wrapped.WriteString(" ")
			column++
		}
		wrapped.WriteString(word)
		column += len(word)
	}
	return wrapped.String()
}

// didYouMean names the choice that a word is closest to, if one is close.
func didYouMean(word string, choices []string) string {
	word = strings.ToLower(word)
	best, fewest := "", 2+len(word)/8
	for _, choice := range choices {
		edits := editDistance(word, choice)
		if len(word) >= 3 && strings.HasPrefix(choice, word) {
			edits = min(edits, 1)
		}
		if edits < fewest && edits < len(choice) {
			best, fewest = choice, edits
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// editDistance counts the characters to insert, delete, change or exchange with the next.
func editDistance(a, b string) int {
	a = a[:min(len(a), 64)]
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			switch {
			case i == 0 || j == 0:
				edits[i][j] = i + j
			case a[i-1] == b[j-1]:
				edits[i][j] = edits[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				edits[i][j] = 1 + min(edits[i-2][j-2], edits[i-1][j], edits[i][j-1])
			default:
				edits[i][j] = 1 + min(edits[i-1][j-1], edits[i-1][j], edits[i][j-1])
			}
		}
	}
	return edits[len(a)][len(b)]
}
