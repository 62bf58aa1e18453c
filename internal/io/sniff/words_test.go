package sniff

import (
	"testing"

	"batch/internal/io/syntax"
)

func TestAGoalIsNamedByATextAboutNothingElse(t *testing.T) {
	for want, texts := range map[syntax.Role][]string{
		syntax.Goal:         {"Goal 2:", "The goal state is:", "Puzzle 1 goal", "goalState", "Target", "Final state", "End:", "TARGET_BOARD"},
		syntax.MentionsGoal: {"Case 2 (target 31)", "One move from goal", "Final exam", "final_answer", "Final puzzle", "End of the boards", "start and goal"},
		syntax.Start:        {"Start:", "Initial state", "startState"},
		syntax.NoRole:       {"Puzzle 2", "Weekend", "goalkeeper", "restart"},
	} {
		for _, text := range texts {
			if got := roleOf(text); got != want {
				t.Errorf("%q: got role %d, want %d", text, got, want)
			}
		}
	}
}

func TestKindsOfText(t *testing.T) {
	p := prose{guessing: true, shape: threeByThree, packedRows: true, ruled: true}
	for want, lines := range map[syntax.TextKind][]string{
		syntax.NoText:         {"413726058", "O 1 3", "4. 1. O.", "# week 3", "41372605 hardest"},
		syntax.Label:          {"Case 1: 413726058", "First puzzle: 1 2 3 4 0 5 7 8", "Row: 413", "Board: 4137260", "Target state"},
		syntax.Title:          {"Puzzle 2", "Hard ones", "1. Easy", "2025-10-14", "Author: Ada"},
		syntax.LabelledNumber: {"Total: 2", "Answer: -1", "Seed: 123456"},
		syntax.MissingValue:   {"#N/A", "#VALUE!", "NaN", "null", "None", "ERROR", "not available", "Case 2: n/a"},
		syntax.Rule:           {"-----", "+---+---+", "```text"},
	} {
		for _, line := range lines {
			text, size := p.readWhole([]byte(line))
			if size == 0 {
				text.Kind = syntax.NoText
			}
			if text.Kind != want {
				t.Errorf("%q: got kind %d, want %d", line, text.Kind, want)
			}
		}
	}
}

func TestFormsDifferInMoreThanNumbers(t *testing.T) {
	if first := formOf([]byte("Puzzle 9")); first != formOf([]byte("Puzzle 10 ")) || first == formOf([]byte("Answer 9")) {
		t.Error("a form must ignore numbers, and nothing else")
	}
}
