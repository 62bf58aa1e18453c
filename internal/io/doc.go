// Package io reads boards from a stream of any size, and writes what a step
// makes of them in order and in flat memory.
//
// Open undoes compression and encoding, passes over titles, and reads far enough
// to know the size of the boards and whether a count leads them. Run then cuts
// the rest into blocks, and each worker takes one block through four stages:
//
//  1. Alone, it guesses where boards start and converts as many as it can with
//     a fast path: a template for records of one fixed layout, or a lexer that
//     squeezes out irregular separators and leaves such records.
//  2. In turn, it feeds the plain scanner the bytes before that run. If the
//     scanner stops exactly where the run starts, the run is spliced in and the
//     scanner goes on after it. Otherwise the guess is dropped and redone.
//  3. Alone, it calls the step on the boards, which are held cell-major.
//  4. In turn, it delivers the step's text.
//
// The plain scanner defines what input means. It alone knows counts, sections,
// errors and how to go on past them; a fast path only ever takes valid boards
// that the scanner would have taken. The scanner is pushed bytes and queues
// tokens. Its rules peek at that queue as if the whole file were there; a rule
// that peeks too far is starved, and is run again when more has arrived. So no
// decision depends on where a block ends or when a pipe stalls.
package io
