// Package fifo holds lists from which the oldest item leaves first.
package fifo

// Append adds an item to a list of at most limit, and drops the oldest to make room.
func Append[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}

// Queue gives access by position, and allocates only to grow. The zero value is empty.
type Queue[T any] struct {
	ring        []T // its length is a power of two
	first, size int
}

// Len returns how many items are held.
func (q *Queue[T]) Len() int { return q.size }

// At returns an item, counted from the oldest. It is valid until the next Push.
func (q *Queue[T]) At(i int) *T { return &q.ring[(q.first+i)&(len(q.ring)-1)] }

// Last returns the newest item.
func (q *Queue[T]) Last() *T { return q.At(q.size - 1) }

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	if q.size == len(q.ring) {
		grown := make([]T, max(16, 2*q.size))
		for i := range q.size {
			grown[i] = *q.At(i)
		}
		q.ring, q.first = grown, 0
	}
	q.size++
	*q.Last() = item
}

// Pop removes the oldest item.
func (q *Queue[T]) Pop() T {
	var zero T
	item := *q.At(0)
	*q.At(0) = zero
	q.first, q.size = (q.first+1)&(len(q.ring)-1), q.size-1
	return item
}

// Clear removes all.
func (q *Queue[T]) Clear() {
	for q.size > 0 {
		q.Pop()
	}
}
