package kernel

// A Point lies in the plane.
type Point = struct{ X, Y float32 }

// Points are a point for each lane.
type Points = struct{ X, Y [Lanes]float32 }

// Pushes hold three sums for each lane.
type Pushes = struct{ X, Y, Total [Lanes]float32 }

// Repel is the repulsion of t-SNE on each of some points. With d the way from one of
// the others to the point, and q = 1/(1 + |d|²),
//
//	(X, Y) = Σ q²·d,   Total = Σ q.
func Repel(pushes *Pushes, at *Points, others []Point) { repel(pushes, at, others) }

var repel = func(pushes *Pushes, at *Points, others []Point) {
	for lane := range Lanes {
		var x, y, total float32
		for _, other := range others {
			dx, dy := at.X[lane]-other.X, at.Y[lane]-other.Y
			q := 1 / (1 + dx*dx + dy*dy)
			x, y, total = x+q*q*dx, y+q*q*dy, total+q
		}
		pushes.X[lane], pushes.Y[lane], pushes.Total[lane] = x, y, total
	}
}
