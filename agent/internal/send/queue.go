package send

// queue is first in, first out, with access by position. The zero value is empty.
type queue[T any] struct {
	ring        []T
	first, size int
}

func (q *queue[T]) at(i int) *T { return &q.ring[(q.first+i)%len(q.ring)] }

func (q *queue[T]) push(item T) {
	if q.size == len(q.ring) {
		grown := make([]T, max(16, 2*q.size))
		for i := range q.size {
			grown[i] = *q.at(i)
		}
		q.ring, q.first = grown, 0
	}
	q.size++
	*q.at(q.size - 1) = item
}

func (q *queue[T]) pop() T {
	var zero T
	item := *q.at(0)
	*q.at(0) = zero
	q.first, q.size = (q.first+1)%len(q.ring), q.size-1
	return item
}

func (q *queue[T]) clear() {
	clear(q.ring)
	q.size = 0
}
