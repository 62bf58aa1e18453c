package syntax

// Queue holds tokens for rules to look at, as if the whole text were there.
//
// If a rule looks past the last token, the queue calls More. Without that it marks
// the rule as starved: its result means nothing, and it must run again later.
type Queue struct {
	// More, if set, queues further tokens, or the end.
	More    func()
	Starved bool

	tokens []Token
	head   int
	width  int
	closed bool // the last token is the end

	lineEnded bool // after the last token
}

// firstTokens is room for a small file of one board.
const firstTokens = 12

var notYet = Token{Class: End, Lead: Lead{Breaks: 1}}

// Len counts the tokens queued.
func (q *Queue) Len() int { return len(q.tokens) - q.head }

// Chars counts their characters.
func (q *Queue) Chars() int { return q.width }

// Closed reports whether the end has been queued.
func (q *Queue) Closed() bool { return q.closed }

// Peek returns the ith token. It stays valid until the queue takes another.
func (q *Queue) Peek(i int) *Token {
	for q.More != nil && i >= q.Len() && !q.closed {
		q.More()
	}
	switch {
	case i < q.Len():
		return &q.tokens[q.head+i]
	case q.closed:
		return &q.tokens[len(q.tokens)-1]
	}
	q.Starved = true
	return &notYet
}

// EndsLine reports whether token i is the last on its line, without waiting for the next.
func (q *Queue) EndsLine(i int) bool {
	return i == q.Len()-1 && q.lineEnded || q.Peek(i+1).Breaks > 0
}

// Drop takes n tokens off the queue.
func (q *Queue) Drop(n int) {
	for i := range n {
		q.width -= int(q.tokens[q.head+i].Chars)
	}
	q.head += n
	if q.Len() == 0 {
		q.tokens, q.head = q.tokens[:0], 0
	}
}

func (q *Queue) push(t *Token) {
	if q.tokens == nil {
		q.tokens = make([]Token, 0, firstTokens)
	}
	if len(q.tokens) == cap(q.tokens) && q.head > len(q.tokens)/2 {
		q.tokens, q.head = q.tokens[:copy(q.tokens, q.tokens[q.head:])], 0
	}
	q.tokens = append(q.tokens, *t)
	q.width += int(t.Chars)
	q.lineEnded = false
}

func (q *Queue) close(end Token) {
	q.tokens = append(q.tokens, end)
	q.closed, q.lineEnded = true, false
}
