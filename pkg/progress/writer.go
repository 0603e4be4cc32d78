package progress

import (
	"context"
	"io"
)

// Writer reports the writing of about size bytes to w, in KiB, and fails once ctx is done.
func (f Func) Writer(ctx context.Context, w io.Writer, size int) io.Writer {
	return &writer{ctx: ctx, w: w, report: f, size: size}
}

type writer struct {
	ctx        context.Context
	w          io.Writer
	report     Func
	done, size int
}

func (w *writer) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.w.Write(p)
	w.done += n
	w.report.Report("writing", w.done>>10, w.size>>10)
	return n, err
}
