//go:build (amd64 || arm64) && !noasm

package kernel

// install replaces a kernel's Go twin with its version for the widest of the levels.
func install[F any](kernel *F, versions map[level]F) {
	versions[plainGo] = *kernel
	*kernel = versions[widest()]
	switchers = append(switchers, func(l level) { *kernel = versions[l] })
}
