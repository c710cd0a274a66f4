package manifest

// ValuesPerItem is how many values an item of a list counts as. An empty one takes two bytes to write,
// and may stand for a whole container.
const ValuesPerItem = 8
