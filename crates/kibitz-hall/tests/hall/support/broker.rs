//! A real Mosquitto on loopback, which forgets everything when it is killed.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use kibitz_hall::broadcast::Broadcast;

use super::stand::{Stand, unscored};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, Running, wait_until};

pub struct Mosquitto {
    pub port: u16,
    pub home: Home,
    process: Option<Running>,
}

impl Mosquitto {
    /// One that lets anybody in.
    pub fn start() -> Self {
        Self::with(Home::new(), "allow_anonymous true")
    }

    /// With these lines of configuration, whose files are in this folder.
    pub fn with(home: Home, lines: &str) -> Self {
        let (port, process) = (reserve_port(), None);
        // Started by root, it would become a user that cannot read the folder.
        home.write(
            "broker.conf",
            format!("user root\nlistener {port} 127.0.0.1\n{lines}\n"),
        );
        let mut broker = Self {
            port,
            home,
            process,
        };
        broker.revive();
        broker
    }

    pub fn url(&self) -> String {
        format!("mqtt://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn revive(&mut self) {
        let debians = Some("/usr/sbin/mosquitto").filter(|path| Path::new(path).exists());
        let mut command = Command::new(debians.unwrap_or("mosquitto"));
        command
            .args(["-c", "broker.conf"])
            .current_dir(self.home.folder());
        self.process = Some(Running::new(command.stderr(Stdio::null())));
        wait_until("the broker", 10, || {
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        });
    }
}

pub fn display(broker: &Mosquitto) -> Stand {
    Stand::new(
        Broadcast::new(&unscored())
            .with_pictures()
            .subscribing(&broker.url()),
        [],
    )
}
