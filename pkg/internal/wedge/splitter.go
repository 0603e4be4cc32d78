package wedge

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A splitter is one goroutine's scratch space for counting parts.
type splitter struct {
	most    int // the largest degree
	edges   []int32
	levels  []*level
	lists   []list  // by bottom node
	touched []int32 // those whose lists are in use
	direct  []int32 // the members whose wedges are walked, and not split further
	marks   []int64 // by member: base + the common neighbors with the one that walks, or less
	base    int64

	spend      func(steps int) (goOn bool)
	unreported int
	stopped    bool
}

// A list is a bottom node's neighbors within a part, as a range of level.neighbors.
type list struct{ start, end, size int }

// A level holds the part that is being counted at one depth.
type level struct {
	members   []int   // where each one's edges start; they rise, and the part's own node ends them
	neighbors []int32 // members, by bottom node
	parts     []part
	atLeast   bins // the pairs with each number or more, over all the parts that were walked here
}

type part struct {
	list
	node int32
}

func (s *splitter) level(depth int) *level {
	if depth == len(s.levels) {
		s.levels = append(s.levels, &level{atLeast: make(bins, s.most+2)})
	}
	return s.levels[depth]
}

// load makes the part of x the first level, with its edges copied together.
func (s *splitter) load(rows bigraph.Rows, nodes []int32, light []bool, x int32) {
	l, edges := s.level(0), s.edges[:0]
	members, n, all := resized(l.members, len(nodes)), 0, 0
	for _, node := range nodes { // without branches, so that the cache misses overlap
		members[n] = int(rows.Offsets[node])
		n += indicator(light[node]) & indicator(rows.Neighbors[members[n]] < x)
		all += indicator(light[node])
	}
	for i, at := range members[:n] {
		for members[i] = len(edges); rows.Neighbors[at] < x; at++ {
			edges = append(edges, rows.Neighbors[at])
		}
		edges = append(edges, x)
	}
	l.members, s.edges = members[:n], edges
	l.atLeast[0][0] += pairs(all)
}

// count counts the pairs of the part of x, which is at the given depth.
func (s *splitter) count(depth int, x int32) {
	l, edges, lists := s.levels[depth], s.edges, s.lists
	if len(l.members) < 2 || s.stopped {
		return
	}
	size, wedges := s.layOut(l, x)
	listSize := func(y int32) int { return lists[y].size }
	s.direct = s.direct[:0]
	for member, at := range l.members {
		end, degreeSum := at, 0
		for ; wedges > minSplit*size && edges[end] < x; end++ {
			degreeSum += lists[edges[end]].size
		}
		if end == at || splitWork(edges[at:end], len(l.members), listSize) > float64(degreeSum)/2 {
			s.direct = append(s.direct, int32(member))
			continue
		}
		for _, y := range edges[at:end] {
			l.neighbors[lists[y].end] = int32(member)
			lists[y].end++
		}
	}
	l.parts = l.parts[:0]
	for _, y := range s.touched {
		if lists[y].end-lists[y].start > 1 {
			l.parts = append(l.parts, part{lists[y], y})
		}
	}
	s.walk(l, x)
	for _, y := range s.touched {
		lists[y] = list{}
	}
	s.charge(splitSteps * size)

	for _, p := range l.parts {
		next := s.level(depth + 1)
		members, n := resized(next.members, p.end-p.start), 0
		for _, member := range l.neighbors[p.start:p.end] {
			members[n] = l.members[member]
			n += indicator(edges[members[n]] < p.node)
		}
		next.members = members[:n]
		next.atLeast[0][0] += pairs(p.end - p.start)
		s.count(depth+1, p.node)
	}
}

// minSplit is the number of wedges for each edge below which a part is never split.
const minSplit = 4 * splitSteps

// layOut gives an empty list to each bottom node of a part, and counts its edges and wedges.
func (s *splitter) layOut(l *level, x int32) (size, wedges int) {
	edges, lists, touched := s.edges, s.lists, s.touched[:0]
	for _, at := range l.members {
		for ; edges[at] < x; at++ {
			list := &lists[edges[at]]
			list.size++
			if list.size == 1 {
				touched = append(touched, edges[at])
			}
		}
	}
	for _, y := range touched {
		list := &lists[y]
		list.start, list.end = size, size
		size, wedges = size+list.size, wedges+int(pairs(list.size))
	}
	s.touched, l.neighbors = touched, resized(l.neighbors, size)
	return size, wedges
}

// walk counts the pairs of each direct member with the members that are in the lists, and then adds it.
func (s *splitter) walk(l *level, x int32) {
	s.marks = resized(s.marks, len(l.members))
	for _, member := range s.direct {
		steps := 0
		for at := l.members[member]; s.edges[at] < x; at++ {
			list := &s.lists[s.edges[at]]
			addCommon(l.atLeast, s.marks, l.neighbors[list.start:list.end], s.base)
			l.neighbors[list.end] = member
			list.end++
			steps += list.end - list.start
		}
		s.base += int64(s.most)
		s.charge(steps)
		if s.stopped {
			return
		}
	}
}

// addCommon gives the others one more common neighbor. Marks up to base are stale, and stand for none.
func addCommon(atLeast bins, marks []int64, others []int32, base int64) {
	for i, other := range others {
		m := max(marks[other]-base, 0) + 1
		marks[other] = base + m
		atLeast[m][i%lanes]++
	}
}

// charge counts steps against the budget, which all goroutines share and so update in batches.
func (s *splitter) charge(steps int) {
	s.unreported += steps
	if s.unreported > batchWork {
		s.report()
	}
}

func (s *splitter) report() { s.stopped, s.unreported = !s.spend(s.unreported), 0 }

// total folds the levels from the deepest up: the pairs with exactly j in the parts have j + 1 or more above.
func (s *splitter) total() []int64 {
	atLeast := make([]int64, s.most+2)
	for _, l := range slices.Backward(s.levels) {
		l.atLeast.addTo(atLeast)
		above := make([]int64, len(atLeast))
		for j := range s.most + 1 {
			above[j+1] = atLeast[j] - atLeast[j+1]
		}
		atLeast = above
	}
	return atLeast
}
