//! Headless Chromium with a phone's screen, driven through chromedriver.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use super::stand::client;
use kibitz_testing::{Home, Running, wait_until};

/// In CSS pixels.
pub const SCREEN: (u32, u32) = (390, 664);

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const LEFT: &str = "\u{e012}";

pub struct Phone {
    session: String,
    _driver: Running,
    _home: Home,
}

/// chromedriver exits if the port that it chose for one of IPv4 and IPv6 is taken for the other.
fn start_driver(home: &Home) -> (Running, String) {
    for _ in 0..5 {
        let log = File::create(home.path("driver.log")).unwrap();
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("HOME", home.folder());
        let mut driver = Running::new(command.stderr(log.try_clone().unwrap()).stdout(log));
        let port = || {
            let log = home.read("driver.log");
            let rest = log.split_once("started successfully on port ")?.1;
            Some(rest.split_once('.')?.0.to_owned())
        };
        wait_until("chromedriver", 50, || {
            port().is_some() || driver.has_ended()
        });
        if let Some(port) = port() {
            return (driver, port);
        }
    }
    panic!("chromedriver does not start: {}", home.read("driver.log"));
}

impl Phone {
    pub fn new() -> Self {
        Self::with_flags(&[])
    }

    /// With more of Chromium's flags.
    pub fn with_flags(more: &[String]) -> Self {
        let home = Home::new();
        let (driver, port) = start_driver(&home);
        let address = format!("http://127.0.0.1:{port}");
        let mut flags = format!(
            "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
             --disable-background-networking --disable-component-update --no-proxy-server \
             --disable-dev-shm-usage --user-data-dir={}",
            home.path("profile").display()
        );
        // Chromium's sandbox does not start as root.
        if home.folder().metadata().unwrap().uid() == 0 {
            flags += " --no-sandbox";
        }
        let screen = json!({"width": SCREEN.0, "height": SCREEN.1, "pixelRatio": 2, "touch": true});
        let options = json!({
            "args": Vec::from_iter(flags.split(' ').chain(more.iter().map(String::as_str))),
            "mobileEmulation": {"deviceMetrics": screen},
        });
        let wishes =
            json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = format!("{address}/session");
        let opened = post(&session, json!({"capabilities": {"alwaysMatch": wishes}}));
        Self {
            session: format!("{session}/{}", opened["sessionId"].as_str().unwrap()),
            _driver: driver,
            _home: home,
        }
    }

    /// Any WebDriver command of the session.
    pub fn ask(&self, what: &str, body: Value) -> Value {
        post(&format!("{}/{what}", self.session), body)
    }

    pub fn open(&self, url: &str) {
        self.ask("url", json!({"url": url}));
    }

    /// The value of an expression, in which `all(selector)` lists elements.
    pub fn read(&self, expression: &str) -> Value {
        let all = "const all = (selector) => [...document.querySelectorAll(selector)]";
        let script = format!("{all}; return {expression}");
        self.ask("execute/sync", json!({"script": script, "args": []}))
    }

    /// The text of each element that matches, with spaces between.
    pub fn text(&self, selector: &str) -> String {
        let texts = self.read(&format!(
            "all({selector:?}).map((e) => e.textContent).join(' ')"
        ));
        texts.as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, text: &str) {
        let mut last = String::new();
        wait_until(&format!("{selector} saying {text}"), 50, || {
            let now = self.text(selector);
            if now != last {
                println!("{selector} says {now}");
            }
            last = now;
            last == text
        });
    }

    pub fn tap(&self, selector: &str) {
        let found = self.ask(
            "element",
            json!({"using": "css selector", "value": selector}),
        );
        let id = found.as_object().unwrap().values().next().unwrap();
        self.ask(
            &format!("element/{}/click", id.as_str().unwrap()),
            json!({}),
        );
    }

    /// Presses a key, by its letter or its WebDriver code.
    pub fn press(&self, key: &str) {
        let strokes = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes});
        self.ask("actions", json!({"actions": [keyboard]}));
    }

    pub fn go_back(&self) {
        self.ask("back", json!({}));
    }

    /// Opens another tab and goes to it. Returns its handle.
    pub fn add_tab(&self) -> Value {
        let tab = self.ask("window/new", json!({"type": "tab"}))["handle"].take();
        self.switch_to(&tab);
        tab
    }

    pub fn switch_to(&self, tab: &Value) {
        self.ask("window", json!({"handle": tab}));
    }

    /// Whether the page fits the screen's width, and the text of these elements fits them.
    pub fn shows_whole(&self, selector: &str) -> bool {
        let fits = "(e) => e.offsetWidth > 0 && e.scrollWidth <= e.offsetWidth + 1 \
            && e.getBoundingClientRect().right <= innerWidth";
        self.read(&format!(
            "all({selector:?}).length > 0 && all({selector:?}).every({fits}) \
             && Math.max(innerWidth, document.documentElement.scrollWidth) === {}",
            SCREEN.0
        )) == true
    }

    /// What the page's console has said since the last call.
    pub fn complaints(&self) -> Value {
        self.ask("se/log", json!({"type": "browser"}))
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        let _ = client().delete(&self.session).call();
    }
}

fn post(url: &str, body: Value) -> Value {
    let mut answer = client().post(url).send(body.to_string()).unwrap();
    let text = answer.body_mut().read_to_string().unwrap();
    assert!(answer.status().is_success(), "{text}");
    serde_json::from_str::<Value>(&text).unwrap()["value"].take()
}
