package sysmem

// MappedSize is the least size of a file that is worth mapping into memory.
// A smaller one is copied in a few milliseconds.
const MappedSize = 16 << 20
