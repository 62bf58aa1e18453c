name: Eight Puzzle
validation: custom
