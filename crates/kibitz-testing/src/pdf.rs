//! Reading a PDF back with other programs.

use std::process::Command;

use crate::Home;

pub fn tool(home: &Home, line: &str) -> String {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(home.folder()).output();
    let output = output.expect("scripts/test installs poppler-utils and zbar-tools");
    assert!(output.status.success(), "{line}");
    String::from_utf8(output.stdout).unwrap()
}

/// What a reader of QR codes finds on a page of `a.pdf`.
pub fn scanned(home: &Home, page: usize) -> String {
    let pages = format!("-f {page} -l {page}");
    tool(
        home,
        &format!("pdftoppm -r 200 -gray -singlefile {pages} a.pdf page"),
    );
    let found = tool(
        home,
        "zbarimg --quiet --raw --nodbus -Sdisable -Sqrcode.enable page.pgm",
    );
    found.trim().to_owned()
}
