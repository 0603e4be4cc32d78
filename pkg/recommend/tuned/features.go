package tuned

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// describe returns what the ranker knows of the head: a row for each feature. The features
// and their order are part of the model file's format.
func (w *workspace) describe() linalg.Matrix {
	w.table.reset(len(w.head))
	w.table.addConstants(1) // its weights are the biases
	w.describeNodes()
	w.describeTies()
	w.describeHolders()
	w.describeVectors()
	if w.timeline != nil {
		w.describeTime()
	}
	if w.Repeats {
		w.describeRepeats()
	}
	return w.table.Matrix
}

// describeNodes adds the first stage's score, and what is known of each candidate and of the history apart.
func (w *workspace) describeNodes() {
	t := &w.table
	walked, place := t.add(), t.add()
	degree, length, activity, liking := t.add(), t.add(), t.add(), t.add()
	for i, bottom := range w.head {
		traits := &w.traits[bottom]
		walked[i], place[i] = w.sum.At(bottom), log(float32(2+min(i, len(w.entries))))
		degree[i], length[i] = traits.logDegree, log(traits.inverse)
		activity[i], liking[i] = traits.logActivity, traits.liking
	}
	relative(walked)
	var meanDegree, meanActivity, meanLiking float32
	for _, s := range w.sources {
		share := 1 / float32(len(w.sources))
		meanDegree += share * w.traits[s.bottom].logDegree
		meanActivity += share * w.traits[s.bottom].logActivity
		meanLiking += share * (s.liking - 1)
	}
	t.addConstants(log(float32(1+len(w.history.Bottoms))), meanDegree, meanActivity, meanLiking)
}

// A hit is an entry of a row of neighbors that is in the head.
type hit struct {
	candidate, place uint16
	value            float32
}

// inHead finds the hits of a row. Its loop has no branch, as a hit cannot be predicted.
func (w *workspace) inHead(row []neighbors.Entry) []hit {
	w.hits = slices.Grow(w.hits[:0], len(row))[:len(row)]
	hits, slots, count := w.hits, w.slots, 0
	for place, entry := range row {
		slot := slots[entry.Node]
		hits[count] = hit{slot - 1, uint16(place), entry.Value}
		count += int((uint32(slot) + 0xffff) >> 16)
	}
	return hits[:count]
}

// placeOffset softens the reciprocal of a neighbor's place, as in reciprocal rank fusion.
const placeOffset = 4

// describeTies adds how each candidate is tied to the history, directly and through the seeds.
func (w *workspace) describeTies() {
	t := &w.table
	sum, strongest, count, byPlace, liking, secondHop := t.add(), t.add(), t.add(), t.add(), t.add(), t.add()
	supported := t.add()
	var short, long []float32
	if w.timeline != nil {
		short, long = t.add(), t.add()
	}
	for _, s := range w.sources {
		hits := w.inHead(w.ties.Row(s.bottom))
		for _, h := range hits {
			i, tie := h.candidate, s.weight*h.value
			sum[i] += tie
			strongest[i] = larger(strongest[i], tie)
			count[i]++
			byPlace[i] += 1 / float32(placeOffset+h.place)
			liking[i] += tie * (s.liking - 1)
			supported[i] += tie * s.support
		}
		for j := 0; short != nil && j < len(hits); j++ {
			h := hits[j]
			short[h.candidate] += s.short * s.weight * h.value
			long[h.candidate] += s.long * s.weight * h.value
		}
	}
	for _, seed := range w.seeds {
		for _, h := range w.inHead(w.seedRow(seed.Node)) {
			secondHop[h.candidate] += seed.Value * h.value
		}
	}
	for i := range liking {
		liking[i] /= sum[i] + tiny
		supported[i] /= sum[i] + tiny
	}
	squashAll(1, count)
	squashAll(32, byPlace)
	squashAll(64, strongest)
	t.addConstants(relative(sum, secondHop))
	if short != nil {
		relative(short, long)
	}
}

// describeHolders adds how near the top nodes that have each candidate are to the history.
func (w *workspace) describeHolders() {
	t, view := &w.table, w.graph.Transpose()
	sum, squares, nearest, count, share, typical := t.add(), t.add(), t.add(), t.add(), t.add(), t.add()
	for i, bottom := range w.head {
		tops := view.Neighbors(int(bottom))
		stride := neighbors.Stride(len(tops), mostVisited)
		var total, totalSquares, highest float32
		var near uint32
		for j := 0; j < len(tops); j += stride {
			cosine := w.tops.At(tops[j])
			total += cosine
			totalSquares += cosine * cosine
			highest = larger(highest, cosine)
			near += (math.Float32bits(cosine) + (1<<31 - 1)) >> 31
		}
		scale := float32(stride)
		sum[i], squares[i], nearest[i], count[i] = scale*total, scale*totalSquares, highest, scale*float32(near)
		share[i], typical[i] = count[i]/float32(1+len(tops)), sum[i]/float32(1+len(tops))
	}
	squashAll(32, nearest)
	squashAll(1, count)
	t.addConstants(relative(squares, sum, typical))
}

// describeTime adds each candidate's trends, and how it follows the history's latest edges.
func (w *workspace) describeTime() {
	t, line := &w.table, w.timeline
	for _, trends := range line.trends {
		trend := t.add()
		for i, bottom := range w.head {
			trend[i] = trends[bottom]
		}
		squashAll(4, trend)
	}
	age, idle, near, wide := t.add(), t.add(), t.add(), t.add()
	for i, bottom := range w.head {
		if times := line.timesOf(bottom); len(times) > 0 {
			age[i], idle[i] = line.age(times[0], line.now), line.age(times[len(times)-1], line.now)
		}
		near[i], wide[i] = line.around(bottom, w.latest, line.horizon/8), line.around(bottom, w.latest, line.horizon)
	}
	relative(near, wide)

	short, long := t.add(), t.add()
	for _, s := range w.recent() {
		for _, h := range w.inHead(line.successors.Row(s.bottom)) {
			short[h.candidate] += s.short * h.value
			long[h.candidate] += s.long * h.value
		}
	}
	first := w.latest
	if len(w.history.First) > 0 {
		first = slices.Min(w.history.First)
	}
	t.addConstants(relative(short, long), line.age(w.latest, line.now), line.age(first, w.latest))
}

// describeRepeats adds how often and how lately the history has each candidate, and how often others come back to it.
func (w *workspace) describeRepeats() {
	t, line, history := &w.table, w.timeline, w.history
	seen, count, liking, sinceLatest, sinceFirst, recency := t.add(), t.add(), t.add(), t.add(), t.add(), t.add()
	for i, s := range w.sources[:len(w.head)-w.fresh] {
		i += w.fresh
		seen[i], count[i], liking[i], recency[i] = 1, log(history.Counts[s.edge]), s.liking, s.long
		sinceLatest[i] = line.age(history.Latest[s.edge], line.now)
		sinceFirst[i] = line.age(history.First[s.edge], line.now)
	}
	returns := t.add()
	for i, bottom := range w.head {
		returns[i] = log(float32(1+len(line.timesOf(bottom))) / (1 + w.popular.Scores[bottom]))
	}
	var events, most float32 = 1, 1
	for _, count := range history.Counts {
		events, most = events+count, max(most, count)
	}
	t.addConstants(log(events/float32(1+len(history.Counts))), log(most))
}
