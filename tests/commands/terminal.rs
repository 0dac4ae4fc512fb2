//! `suggest type` and `sentences type`, through a pseudo-terminal whose screen is emulated.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use unicode_width::UnicodeWidthStr;
use vt100::Screen;

use crate::sandbox::{EXAMPLES, Sandbox, words};

/// A screen of this height has room for five completions.
const ROWS: u16 = 8;
const COLUMNS: u16 = 80;

/// How long to wait before a program is taken to hang.
const PATIENCE: Duration = Duration::from_secs(60);

// What a terminal sends for these keys.
const BACKSPACE: &str = "\x7f";
const CTRL_C: &str = "\x03";
const ENTER: &str = "\r";
const LEFT: &str = "\x1b[D";
const PAGE_DOWN: &str = "\x1b[6~";
const RIGHT: &str = "\x1b[C";
const UP: &str = "\x1b[A";

/// Returns the command that runs `suggest` in the sandbox.
fn suggest(sandbox: &Sandbox, arguments: &str) -> CommandBuilder {
    command_of("suggest", sandbox, arguments)
}

fn command_of(program: &str, sandbox: &Sandbox, arguments: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(EXAMPLES.join(program));
    command.args(words(arguments));
    command.cwd(sandbox.path(""));
    command
}

/// Reads on another thread, so that the wait for the next bytes can have a limit.
fn read_in_background(mut reader: Box<dyn Read + Send>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(len @ 1..) = reader.read(&mut buffer) {
            _ = sender.send(buffer[..len].to_vec());
        }
    });
    receiver
}

/// A terminal in which a program is running.
struct Terminal {
    pty: PtyPair,
    program: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    /// What the program has written, and the emulator has not yet been given.
    output: mpsc::Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The terminal's settings before the program started.
    first_settings: String,
}

fn settings_of(pty: &PtyPair) -> String {
    format!("{:?}", pty.master.get_termios().unwrap())
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::run(suggest(sandbox, arguments))
    }

    fn run(command: CommandBuilder) -> Self {
        let size = PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();
        let first_settings = settings_of(&pty);
        Self {
            program: pty.slave.spawn_command(command).unwrap(),
            keyboard: pty.master.take_writer().unwrap(),
            output: read_in_background(pty.master.try_clone_reader().unwrap()),
            emulator: vt100::Parser::new(ROWS, COLUMNS, 0),
            first_settings,
            pty,
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until the screen satisfies `is_ready`, and returns its text.
    fn wait_until(&mut self, is_ready: impl Fn(&Screen) -> bool) -> String {
        while !is_ready(self.emulator.screen()) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("stuck at:\n{}", self.emulator.screen().contents());
            };
            self.emulator.process(&bytes);
        }
        self.emulator.screen().contents()
    }

    /// Waits until the screen shows `text`, and returns all that it shows.
    fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(|screen| screen.contents().contains(text))
    }

    /// Waits for the program to end, and asserts that it has put back the screen and the settings.
    /// Returns its exit code.
    fn wait_for_exit(&mut self) -> u32 {
        self.wait_until(|screen| !screen.alternate_screen());
        let status = self.program.wait().unwrap();
        assert_eq!(settings_of(&self.pty), self.first_settings);
        status.exit_code()
    }
}

/// Seven entries, of which one has wide letters, and one would clear the screen if it were printed
/// raw. Each weight ends in `00`.
const DICTIONARY: &str = "東京 900\nab 800\nabc 700\nÄb\x1b[2J 600\nabd 500\nabe 400\nabf 300\n";

#[test]
fn the_columns_line_up_and_control_characters_are_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write("dict", DICTIONARY);
    let mut terminal = Terminal::start(&sandbox, "type dict");

    let screen = terminal.wait_for("7 completion(s)");
    assert!(screen.contains("Äb\\u{1b}[2J"), "{screen}");

    let mut weight_columns = Vec::new();
    for row in screen.lines() {
        if let Some((before, _)) = row.split_once("00") {
            weight_columns.push(before.width());
        }
    }
    assert_eq!(weight_columns, [weight_columns[0]; 5], "{screen}");

    terminal.press(CTRL_C);
    assert_eq!(terminal.wait_for_exit(), 0);
}

#[test]
fn typing_paging_and_picking() {
    let sandbox = Sandbox::new();
    sandbox.write("dict", DICTIONARY);
    let mut terminal = Terminal::start(&sandbox, "type dict --learned learned");
    terminal.wait_for("7 completion(s)");

    terminal.press("ax");
    terminal.wait_for("0 completion(s)");
    terminal.press(BACKSPACE);
    let screen = terminal.wait_for("6 completion(s)");
    assert!(!screen.contains("東京"), "{screen}");

    terminal.press(PAGE_DOWN);
    terminal.wait_for("*       6  abf");
    terminal.press(UP);
    terminal.wait_for("*       5  abe");

    // A pick is on disk as soon as it is shown.
    terminal.press(ENTER);
    terminal.wait_for("picked abe");
    let list_first = "suggest list dict '' -n 1 --learned learned";
    sandbox.assert_prints(list_first, "abe\t400\t1\n");

    // At the end, the picks are printed on the ordinary screen.
    terminal.press(CTRL_C);
    assert_eq!(terminal.wait_for_exit(), 0);
    assert_eq!(terminal.wait_for("abe").trim(), "abe");
}

/// Returns the underlined letters of the first completion.
fn underlined(screen: &Screen) -> String {
    (0..COLUMNS)
        .filter_map(|column| screen.cell(1, column))
        .filter(|cell| cell.underline())
        .map(|cell| cell.contents())
        .collect()
}

#[test]
fn what_matched_is_underlined_in_the_alias_that_did() {
    let sandbox = Sandbox::new();
    let arguments = "type examples/data/towns.tsv --aliases aliases --words";
    let mut terminal = Terminal::start(&sandbox, arguments);
    terminal.wait_for("6 completion(s)");

    terminal.press("nue yo");
    terminal.wait_until(|screen| underlined(screen) == "NueYo");
    terminal.wait_for("Nueva York");

    terminal.press(CTRL_C);
    assert_eq!(terminal.wait_for_exit(), 0);
}

/// Starts on a dictionary of one word, with an empty learned file, and waits for the first screen.
fn start_on_one_word(sandbox: &Sandbox) -> Terminal {
    sandbox.write("dict", "a\n");
    sandbox.write("learned", "");
    let mut terminal = Terminal::start(sandbox, "type dict --learned learned");
    terminal.wait_for("1 completion(s)");
    terminal
}

#[test]
fn the_terminal_is_restored_after_a_signal() {
    let sandbox = Sandbox::new();
    for signal in ["TERM", "HUP"] {
        let mut terminal = start_on_one_word(&sandbox);
        let process = terminal.program.process_id().unwrap();
        sandbox.shell(&format!("kill -{signal} {process}"));
        assert_eq!(terminal.wait_for_exit(), 0, "{signal}");
    }
}

#[test]
fn the_terminal_is_restored_after_an_error() {
    let sandbox = Sandbox::new();
    let mut terminal = start_on_one_word(&sandbox);

    sandbox.write("learned", "not ours");
    terminal.press(ENTER);
    assert_eq!(terminal.wait_for_exit(), 2);
    terminal.wait_for("expected a learned file");
}

#[test]
fn the_terminal_is_restored_when_the_index_is_written_over() {
    let sandbox = Sandbox::new();
    for noticed_by in ["key", "signal", "clock"] {
        sandbox.succeed("suggest index examples/data/places.tsv -o index");
        let mut terminal = Terminal::start(&sandbox, "type index");
        terminal.wait_for("completion(s)");

        sandbox.write("index", "cut short");
        if noticed_by == "key" {
            terminal.press("s");
        } else if noticed_by == "signal" {
            // A query that is under way meets the change in this way.
            let process = terminal.program.process_id().unwrap();
            sandbox.shell(&format!("kill -BUS {process}"));
        }
        assert_eq!(terminal.wait_for_exit(), 2);
        terminal.wait_for("index: the file has changed");
        sandbox.shell("rm index");
    }
}

#[test]
fn it_ends_when_its_terminal_closes_although_no_signal_comes() {
    let sandbox = Sandbox::new();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    // A terminal that is not the controlling one sends no SIGHUP.
    let mut command = suggest(&sandbox, "type examples/data/places.tsv");
    command.set_controlling_tty(false);
    let mut program = pty.slave.spawn_command(command).unwrap();

    // The star beside the selected row shows that the program is waiting for keys.
    let mut output = BufReader::new(pty.master.try_clone_reader().unwrap());
    let mut shown = Vec::new();
    output.read_until(b'*', &mut shown).unwrap();
    assert_eq!(shown.last(), Some(&b'*'));
    drop(output);
    drop(pty);

    let pause = Duration::from_millis(10);
    let mut waited = Duration::ZERO;
    while program.try_wait().unwrap().is_none() {
        if waited > PATIENCE {
            program.kill().unwrap();
            panic!("it outlived its terminal");
        }
        thread::sleep(pause);
        waited += pause;
    }
}

#[test]
fn a_sentence_is_typed_corrected_and_right_the_next_time() {
    let sandbox = crate::sentences::with_model();
    let files = "examples/data/pinyin.dict.yaml zh.lm --learned learned";
    let mut terminal = Terminal::run(command_of("sentences", &sandbox, &format!("type {files}")));
    terminal.wait_for("Enter commits");

    terminal.press(&format!("woxiangqubeijingx{BACKSPACE}"));
    terminal.wait_for("= 我想去北京\n1 我\n2 握");
    terminal.press("2");
    terminal.wait_for("> [握] xiangqubeijing");
    terminal.press(&format!("{LEFT}1\t1"));
    terminal.wait_for("> [我 想 去] beijing\n= 我想去北京\n1 北京\n2 背景");

    // The screen has room for four candidates, and the fifth is the key as it is.
    terminal.press(PAGE_DOWN);
    terminal.wait_for("北京\n1 b\n");
    terminal.press(&format!("{UP}2{ENTER}"));
    terminal.wait_for("committed 我想去背景");

    // It is on disk as soon as it is shown, and the other sentences are as they were.
    sandbox.write("in", "woxiangqubeijing\ntajintianzaibeijing\n");
    let expected = "我 想 去背景\n她 今天 在 北京\n";
    sandbox.assert_prints(&format!("sentences convert {files} in"), expected);
    terminal.press(&format!("woxiangqubeijing{ENTER}it's{RIGHT}{CTRL_C}"));
    assert_eq!(terminal.wait_for_exit(), 0);
    terminal.wait_for("我想去背景\n我想去背景\nit's");
}
