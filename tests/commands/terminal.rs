//! `suggest type`, through a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use unicode_width::UnicodeWidthStr;

use crate::sandbox::{EXAMPLES, Sandbox, words};

struct Terminal {
    pty: PtyPair,
    keyboard: Box<dyn Write + Send>,
    output: mpsc::Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    fn new() -> Self {
        let pty = native_pty_system()
            .openpty(PtySize {
                rows: 8,
                cols: 80,
                ..PtySize::default()
            })
            .unwrap();
        let (mut reader, (sender, output)) =
            (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(len @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..len].to_vec());
            }
        });
        Self {
            keyboard: pty.master.take_writer().unwrap(),
            pty,
            output,
            parser: vt100::Parser::new(8, 80, 0),
        }
    }

    fn start(&self, sandbox: &Sandbox, arguments: &str) -> Box<dyn Child + Send + Sync> {
        let mut command = CommandBuilder::new(EXAMPLES.join("suggest"));
        command.args(words(arguments));
        command.cwd(sandbox.path(""));
        self.pty.slave.spawn_command(command).unwrap()
    }

    /// Types `keys`, waits until the screen satisfies `is_ready`, and returns it.
    fn press(&mut self, keys: &str, is_ready: impl Fn(&vt100::Screen) -> bool) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while !is_ready(self.parser.screen()) {
            let bytes = self.output.recv_timeout(Duration::from_secs(60));
            self.parser.process(
                &bytes.unwrap_or_else(|_| panic!("stuck at:\n{}", self.parser.screen().contents())),
            );
        }
        self.parser.screen().contents()
    }

    fn press_for(&mut self, keys: &str, text: &str) -> String {
        self.press(keys, |screen| screen.contents().contains(text))
    }

    fn settings(&self) -> String {
        format!("{:?}", self.pty.master.get_termios().unwrap())
    }
}

#[test]
fn typing_paging_and_picking() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    sandbox.write(
        "d",
        "東京 900\nab 800\nabc 700\nÄb\x1b[2J 600\nabd 500\nabe 400\nabf 300\n",
    );
    let settings = terminal.settings();
    let mut child = terminal.start(&sandbox, "type d --learned l");

    let screen = terminal.press_for("", "7 completion(s)");
    let ends = screen
        .lines()
        .filter_map(|row| Some(row[..row.find("00")?].width()));
    assert_eq!(
        ends.collect::<Vec<_>>()
            .chunk_by(|a, b| a == b)
            .map(<[_]>::len)
            .collect::<Vec<_>>(),
        [5],
        "{screen}"
    );
    assert!(screen.contains("Äb\\u{1b}[2J"));

    assert!(
        !terminal
            .press_for("ax\x7f", "6 completion(s)")
            .contains("東京")
    );
    terminal.press_for("\x1b[6~", "*       6  abf");
    terminal.press_for("\x1b[A", "*       5  abe");
    terminal.press_for("\r", "picked abe");
    assert!(
        sandbox
            .answer("suggest list d '' --learned l")
            .starts_with("abe\t400\t1\n")
    );

    let after = terminal.press("\x03", |screen| {
        !screen.alternate_screen() && screen.contents().contains("abe")
    });
    assert!(child.wait().unwrap().success());
    assert_eq!((after.trim(), terminal.settings()), ("abe", settings));
}

#[test]
fn what_matched_is_underlined_in_the_alias_that_did() {
    let (sandbox, mut terminal) = (Sandbox::new(), Terminal::new());
    let mut child = terminal.start(
        &sandbox,
        "type examples/data/towns.tsv --aliases aliases --words",
    );
    terminal.press_for("", "6 completion(s)");
    let underlined = |screen: &vt100::Screen| {
        let cells = (0..screen.size().1).filter_map(|column| screen.cell(1, column));
        String::from_iter(
            cells
                .filter(|cell| cell.underline())
                .map(|cell| cell.contents()),
        )
    };
    assert!(
        terminal
            .press("nue yo", |screen| underlined(screen) == "NueYo")
            .contains("Nueva York")
    );
    terminal.press("\x03", |screen| !screen.alternate_screen());
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_terminal_is_restored_after_a_signal_or_an_error() {
    let sandbox = Sandbox::new();
    for signal in ["TERM", "HUP", ""] {
        let is_signal = !signal.is_empty();
        let mut terminal = Terminal::new();
        let settings = terminal.settings();
        let mut child = terminal.start(
            sandbox.write("d", "a\n").write("l", ""),
            "type d --learned l",
        );
        terminal.press_for("", "1 completion(s)");
        if is_signal {
            sandbox.shell(&format!("kill -{signal} {}", child.process_id().unwrap()));
        } else {
            sandbox.write("l", "not ours");
        }
        terminal.press(if is_signal { "" } else { "\r" }, |screen| {
            !screen.alternate_screen()
        });
        assert_eq!(
            (child.wait().unwrap().success(), terminal.settings()),
            (is_signal, settings)
        );
    }
}

#[test]
fn it_ends_when_its_terminal_closes_although_no_signal_comes() {
    let sandbox = Sandbox::new();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    // A terminal that is not the controlling one sends no SIGHUP.
    let mut command = CommandBuilder::new(EXAMPLES.join("suggest"));
    command.set_controlling_tty(false);
    command.args(["type", "examples/data/places.tsv"]);
    command.cwd(sandbox.path(""));
    let mut child = pty.slave.spawn_command(command).unwrap();
    let mut shown = std::io::BufReader::new(pty.master.try_clone_reader().unwrap())
        .bytes()
        .map(Result::unwrap);
    assert!(shown.any(|byte| byte == b'*'));
    drop((shown, pty));
    let has_ended = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        child.try_wait().unwrap().is_some()
    });
    _ = child.kill();
    assert!(has_ended);
}
