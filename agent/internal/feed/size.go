package feed

import "image"

// fit returns a source's size under a ceiling on height, in its own shape, rounded down to even as I420 needs.
func fit(source image.Point, maxHeight int) image.Point {
	size := source
	if source.Y&^1 > maxHeight {
		size = image.Pt((source.X*maxHeight+source.Y)/source.Y, maxHeight)
	}
	return image.Pt(max(2, size.X&^1), max(2, size.Y&^1))
}
