package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"whiteboard/sections/search"
)

// trial is an archive, and the threads whose paraphrases are asked of it.
type trial struct{ archived, asked []thread }

// hintCounts counts questions. A repeat is found if the first hint names its thread.
type hintCounts struct{ repeats, found, novel, falselyHinted int }

func percent(part, whole int) amount {
	return amount{100 * float64(part) / float64(max(whole, 1)), "%"}
}

func (c hintCounts) foundShare() amount { return percent(c.found, c.repeats) }
func (c hintCounts) falseShare() amount { return percent(c.falselyHinted, c.novel) }

func countHints(trials ...trial) hintCounts {
	var counts hintCounts
	for _, next := range trials {
		board := boardOf(next.archived)
		for _, question := range paraphrasesOf(next.asked) {
			hinted := titlesOf(board.Similar(question.text, 1))
			if slices.ContainsFunc(next.archived, func(archived thread) bool { return archived.Title == question.title }) {
				counts.repeats++
				if slices.Contains(hinted, question.title) {
					counts.found++
				}
			} else {
				counts.novel++
				counts.falselyHinted += len(hinted)
			}
		}
	}
	return counts
}

// measureHints tries board_ask's rule on every other thread, and then on archives of other shapes.
func (b *bench) measureHints(random *rand.Rand, faq, unrelated []thread) {
	const draws = 10
	even, odd := halves(faq)
	counts := countHints(trial{even, faq})
	b.printRatio("Hints, every other thread archived: repeats found", counts.foundShare(), "the goal", amount{62, "%"}, atLeast(1))
	b.printRatio("The same: new questions with a false hint", counts.falseShare(), "the goal", amount{20, "%"}, atMost(1))
	b.printHints("The other half archived", trial{odd, faq})
	b.printHints("Either half among 4,000 unrelated posts", trial{slices.Concat(even, unrelated), faq}, trial{slices.Concat(odd, unrelated), faq})
	for _, size := range []int{len(faq) / 2, len(faq) / 10, 3} {
		var trials []trial
		for range draws {
			trials = append(trials, trial{shuffled(random, faq)[:size], faq})
		}
		b.printHints(fmt.Sprint(size, " random threads archived"), trials...)
	}
	b.printHints("Half of one subject archived, and only that subject asked", subjectTrials(faq)...)
}

// printHints prints the shares over all the trials, with the lowest and the highest of one.
func (b *bench) printHints(name string, trials ...trial) {
	var total hintCounts
	var found, falselyHinted []float64
	for _, next := range trials {
		counts := countHints(next)
		total.repeats += counts.repeats
		total.found += counts.found
		total.novel += counts.novel
		total.falselyHinted += counts.falselyHinted
		found = append(found, counts.foundShare().value)
		falselyHinted = append(falselyHinted, counts.falseShare().value)
	}
	b.printFigure(name+": found"+spreadOf(found), total.foundShare())
	b.printFigure("The same: false"+spreadOf(falselyHinted), total.falseShare())
}

func spreadOf(percents []float64) string {
	if len(percents) < 2 {
		return ""
	}
	return fmt.Sprintf(" (%.0f to %.0f%% in %d archives)", slices.Min(percents), slices.Max(percents), len(percents))
}

func halves(threads []thread) (even, odd []thread) {
	for i, next := range threads {
		if i%2 == 0 {
			even = append(even, next)
		} else {
			odd = append(odd, next)
		}
	}
	return even, odd
}

// subjectTrials takes for a subject each word that a tenth of the titles have, and archives either half of its threads.
func subjectTrials(faq []thread) []trial {
	var subjects []string
	threadsByWord := map[string][]thread{}
	for _, next := range faq {
		for _, word := range slices.Compact(strings.Fields(search.Gist(next.Title))) {
			threadsByWord[word] = append(threadsByWord[word], next)
			if len(threadsByWord[word]) == len(faq)/10 {
				subjects = append(subjects, word)
			}
		}
	}
	var trials []trial
	for _, subject := range subjects {
		even, odd := halves(threadsByWord[subject])
		trials = append(trials, trial{even, threadsByWord[subject]}, trial{odd, threadsByWord[subject]})
	}
	return trials
}
