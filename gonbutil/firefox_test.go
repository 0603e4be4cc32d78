package gonbutil

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A firefox is a headless Firefox in dark mode that can reach no network. It is driven
// by Marionette, whose messages are a length, a colon and JSON.
type firefox struct {
	*testing.T
	connection *bufio.ReadWriter
}

const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("layout.css.prefers-color-scheme.content-override", 0);
user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
`

func openFirefox(t *testing.T) browser {
	t.Helper()
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("no firefox-esr on PATH")
	}
	profile := t.TempDir()
	Check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	Check(os.Mkdir(filepath.Join(profile, "chrome"), 0o700))
	const asNarrowAsAPhone = ":root { min-width: 0 !important } #navigator-toolbox { display: none }"
	Check(os.WriteFile(filepath.Join(profile, "chrome", "userChrome.css"), []byte(asNarrowAsAPhone), 0o600))

	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	process := exec.CommandContext(ctx, program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.WaitDelay = 20 * time.Second
	Check(process.Start())
	t.Cleanup(func() { stop(); _ = process.Wait() }) // it reports the signal

	for range 1200 {
		time.Sleep(100 * time.Millisecond)
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			socket := Must(new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+strings.TrimSpace(string(port))))
			t.Cleanup(func() { socket.Close() })
			f := firefox{t, bufio.NewReadWriter(bufio.NewReader(socket), bufio.NewWriter(socket))}
			f.receive() // its greeting
			f.call("NewSession", map[string]any{}, nil)
			return f
		}
	}
	t.Fatal("Firefox did not start")
	return nil
}

func (f firefox) receive() []byte {
	length := 0
	Must(fmt.Fscanf(f.connection, "%d:", &length))
	message := make([]byte, length)
	Must(io.ReadFull(f.connection, message))
	return message
}

func (f firefox) call(command string, parameters map[string]any, result any) {
	f.Helper()
	request := Must(json.Marshal([]any{0, 1, "WebDriver:" + command, parameters}))
	Must(fmt.Fprintf(f.connection, "%d:%s", len(request), request))
	Check(f.connection.Flush())
	var failure any
	Check(json.Unmarshal(f.receive(), &[]any{new(int), new(int), &failure, &struct{ Value any }{result}}))
	if failure != nil {
		f.Fatalf("%s %v: %v", command, parameters, failure)
	}
}

func (f firefox) open(address string, width int) {
	f.call("SetWindowRect", map[string]any{"width": width, "height": 900}, nil)
	f.call("Navigate", map[string]any{"url": "about:blank"}, nil)
	f.call("Navigate", map[string]any{"url": address}, nil)
}

func (f firefox) text(expression string) (value string) {
	f.Helper()
	f.call("ExecuteScript", map[string]any{"script": "return window.eval(arguments[0])", "args": []string{"String(" + expression + ")"}}, &value)
	return value
}

type action = map[string]any

func (f firefox) perform(device string, actions []action) {
	f.call("PerformActions", map[string]any{"actions": []action{{"type": device, "id": device, "actions": actions}}}, nil)
}

// WebDriver writes the keys that are not letters as private characters.
var webDriverKeys = strings.NewReplacer(enterKey, "\ue007", tabKey, "\ue004", leftKey, "\ue012")

func (f firefox) press(keys string) {
	var actions []action
	for key := range strings.SplitSeq(webDriverKeys.Replace(keys), "") {
		actions = append(actions, action{"type": "keyDown", "value": key}, action{"type": "keyUp", "value": key})
	}
	f.perform("key", actions)
}

func (f firefox) click(x, y float64) {
	f.perform("pointer", []action{
		{"type": "pointerMove", "x": int(x + 0.5), "y": int(y + 0.5)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	})
}

func (f firefox) picture() (png []byte) {
	f.call("TakeScreenshot", map[string]any{"full": false}, &png)
	return png
}
