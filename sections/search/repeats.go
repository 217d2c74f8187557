package search

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// Neighbours is how many of a search's best threads Repeats should be given. Words are weighed
// among these alone, so that neither the size of the index nor its other subjects count.
const Neighbours = 10

const (
	// leastLikeness is what a repeat must reach, after it has paid for its closest rival.
	leastLikeness = 0.315
	// rivalCost is the share of that rival's likeness which it pays: a question
	// that resembles several threads a little only shares their subject.
	rivalCost = 0.3
	// textCredit is what a word of the question earns in a thread's text, where one in its title earns 1.
	textCredit = 0.25
	// asideWeight multiplies the weight of a title's word that the thread's text never takes up.
	asideWeight = 0.5
	// commonness is the power by which a word loses weight as more threads use it.
	commonness = 0.25
	// statedLikeness is the least for an entry that has every word of the question, whatever its title.
	// It is enough only if no second entry has them too.
	statedLikeness = 0.4
	// maxComparedWords bounds how much of a thread's text is read.
	maxComparedWords = 2000
)

// Thread is a document with those that reply to it.
type Thread struct {
	Title   string
	Entry   Doc
	Replies []Doc
}

// Repeat is a thread that a question seems to ask again.
type Repeat struct {
	// Thread is its position among those that were compared.
	Thread int
	// Likeness is from 0 to 1.
	Likeness float64
}

// Repeats returns those of the threads that the question would repeat, the likeliest first.
func (x *Index[T]) Repeats(question Query, threads []Thread) []Repeat {
	asked := question.tellingTerms()
	outlines := x.outlines(asked, threads)
	weights := weigh(asked, outlines)
	ranked := make([]Repeat, len(threads))
	for i, thread := range outlines {
		ranked[i] = Repeat{Thread: i, Likeness: thread.likeness(asked, weights)}
	}
	slices.SortStableFunc(ranked, func(a, b Repeat) int { return cmp.Compare(b.Likeness, a.Likeness) })
	var repeats []Repeat
	for i, candidate := range ranked {
		if candidate.Likeness-rivalCost*bestOther(ranked, i) >= leastLikeness {
			repeats = append(repeats, candidate)
		}
	}
	return repeats
}

// bestOther returns the highest likeness in a ranking, apart from that at one position.
func bestOther(ranked []Repeat, position int) float64 {
	switch {
	case position > 0:
		return ranked[0].Likeness
	case len(ranked) > 1:
		return ranked[1].Likeness
	}
	return 0
}

// outline is what a comparison needs of a thread.
type outline struct {
	title []string // its telling terms, each once
	// body and text hold those terms of the question and of all the titles that
	// are in the entry below its title, and in that or any reply.
	body, text map[string]bool
}

func (x *Index[T]) outlines(asked []string, threads []Thread) []outline {
	outlines := make([]outline, len(threads))
	sought := map[termID]string{}
	for i, thread := range threads {
		outlines[i].title = ParseWords(thread.Title).tellingTerms()
		for _, term := range slices.Concat(asked, outlines[i].title) {
			sought[x.idByTerm[term]] = term
		}
	}
	delete(sought, noTerm)
	for i, thread := range threads {
		text := x.appendBody(nil, thread.Entry)
		outlines[i].body = termsAmong(text, sought)
		for _, reply := range thread.Replies {
			text = x.appendBody(text, reply)
		}
		outlines[i].text = termsAmong(text, sought)
	}
	return outlines
}

// appendBody appends the terms that follow a document's title, up to maxComparedWords in all.
func (x *Index[T]) appendBody(text []termID, doc Doc) []termID {
	inTitle := true
	for rest := x.sequences[doc]; rest != "" && len(text) < maxComparedWords; {
		id, width := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen32)]))
		rest = rest[width:]
		if termID(id) == noTerm {
			inTitle = false
		} else if !inTitle {
			text = append(text, termID(id))
		}
	}
	return text
}

func termsAmong(text []termID, sought map[termID]string) map[string]bool {
	found := map[string]bool{}
	for _, id := range text {
		if term, ok := sought[id]; ok {
			found[term] = true
		}
	}
	return found
}

// weigh gives each term of the question and the titles a weight, which falls as more of the threads use it.
func weigh(asked []string, threads []outline) map[string]float64 {
	weights := map[string]float64{}
	terms := slices.Clone(asked)
	for _, thread := range threads {
		terms = append(terms, thread.title...)
	}
	for _, term := range terms {
		var titles, users float64
		for _, thread := range threads {
			if slices.Contains(thread.title, term) {
				titles++
				users++
			} else if thread.text[term] {
				users++
			}
		}
		weights[term] = math.Pow(max(users, 1)*(1+titles), -commonness)
	}
	return weights
}

// likeness is the geometric mean of two shares: of the question that the thread has, and of its title that was asked.
func (o outline) likeness(asked []string, weights map[string]float64) float64 {
	likeness := math.Sqrt(o.shareOfQuestion(asked, weights) * o.shareOfTitle(asked, weights))
	if o.states(asked) {
		return max(likeness, statedLikeness)
	}
	return likeness
}

func (o outline) shareOfQuestion(asked []string, weights map[string]float64) float64 {
	var held, all float64
	for _, term := range asked {
		all += weights[term]
		if hasKin(o.title, term) {
			held += weights[term]
		} else if o.text[term] {
			held += weights[term] * textCredit
		}
	}
	return share(held, all)
}

func (o outline) shareOfTitle(asked []string, weights map[string]float64) float64 {
	var held, all float64
	for _, term := range o.title {
		weight := weights[term]
		if !o.text[term] {
			weight *= asideWeight
		}
		all += weight
		if hasKin(asked, term) {
			held += weight
		}
	}
	return share(held, all)
}

// states reports whether the entry itself has all of the question, as a finding does whose title is in other words.
func (o outline) states(asked []string) bool {
	isMissing := func(term string) bool { return !o.body[term] && !slices.Contains(o.title, term) }
	return len(asked) > 0 && !slices.ContainsFunc(asked, isMissing)
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// hasKin reports whether the terms have this one, or a longer or shorter form of it, as "configur" is of "config".
func hasKin(terms []string, term string) bool {
	const leastBytes = 4
	return slices.ContainsFunc(terms, func(other string) bool {
		if min(len(term), len(other)) < leastBytes {
			return term == other
		}
		return strings.HasPrefix(term, other) || strings.HasPrefix(other, term)
	})
}
