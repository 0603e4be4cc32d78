package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// How often a meter reports: with a bar on a terminal, and with a line in a log.
const (
	terminalInterval = 500 * time.Millisecond
	logInterval      = 30 * time.Second
)

// A meter shows the progress of a stage that lasts. It runs on a timer, so that what it
// says stays true while the stage reports nothing.
type meter struct {
	mu    sync.Mutex
	stage *stage // nil between stages
	timer *time.Timer
	bar   *progressbar.ProgressBar
}

// A stage is one part of a job, and its pace so far.
type stage struct {
	name               string
	began              time.Time
	first, done, total int       // the work that was done when it began, that is done now, and in all
	promised           time.Time // the earliest end that was forecast
}

func (m *meter) report(w io.Writer, name string, done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stage == nil || name != m.stage.name || done < m.stage.first {
		m.clear()
		m.stage = &stage{name: name, began: time.Now(), first: done}
		m.schedule(w, m.stage)
	}
	m.stage.done, m.stage.total = done, total
}

func (m *meter) schedule(w io.Writer, s *stage) {
	interval := logInterval
	if isTerminal(w) {
		interval = terminalInterval
	}
	m.timer = time.AfterFunc(interval, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.stage == s {
			m.show(w, s)
			m.schedule(w, s)
		}
	})
}

func (m *meter) show(w io.Writer, s *stage) {
	text := s.describe(time.Now())
	if !isTerminal(w) {
		_, _ = fmt.Fprintln(w, text)
		return
	}
	if m.bar == nil {
		m.bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(w),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	m.bar.ChangeMax(max(s.total, s.done+1))
	_ = m.bar.Set(s.done)
	m.bar.Describe(text)
}

// end removes the bar, until the next report.
func (m *meter) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.clear()
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	if m.timer != nil {
		m.timer.Stop()
	}
	m.stage, m.bar = nil, nil
}

// describe gives the time so far, and the time left at that pace. A stage that has
// overrun an earlier forecast by more than is now said to be left gets no forecast.
func (s *stage) describe(now time.Time) string {
	elapsed := now.Sub(s.began)
	if s.total > 0 && s.done >= s.total {
		return fmt.Sprintf("%s and what follows: %v so far", s.name, elapsed.Round(time.Second))
	}
	text := fmt.Sprintf("%s: %v so far", s.name, elapsed.Round(time.Second))
	if s.done <= s.first || s.total == 0 {
		return text
	}
	left := time.Duration(float64(elapsed) * float64(s.total-s.done) / float64(s.done-s.first))
	if end := now.Add(left); s.promised.IsZero() || end.Before(s.promised) {
		s.promised = end
	}
	if overrun := now.Sub(s.promised); left < max(time.Second, overrun) {
		return text
	}
	return fmt.Sprintf("%s, about %v left", text, left.Round(time.Second))
}
