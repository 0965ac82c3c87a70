//! The round and the event that a table's title names.

use super::cells;

/// What a title calls a round.
const ROUND_WORDS: [&str; 6] = ["round", "rd", "runde", "ronde", "ronda", "turno"];
/// The words of a title or a worksheet's name that say nothing about the event.
const GENERIC_WORDS: &str = "pairings pairing results result standings list of for the sheet table \
    r sep paarungen paarungsliste ergebnisse der für tabelle appariements résultats feuille feuil de \
    la emparejamientos resultados hoja abbinamenti risultati foglio del indeling uitslagen blad";

/// The index of the first word that names the round, and the round's number.
fn find_round(words: &[&str]) -> Option<(usize, usize)> {
    let is_round = |word: &&str| ROUND_WORDS.contains(&&*cells::words(word).concat());
    let place = words.iter().position(is_round)?;
    let number = |index: usize| {
        let word = words.get(index)?.trim_matches([':', ',', '(', ')']);
        Some((place.min(index), cells::board(word.split('/').next()?)?))
    };
    let before = place.checked_sub(1).filter(|at| words[*at].ends_with('.'));
    let mut candidates = before.into_iter().chain([place, place + 1]);
    candidates.find_map(number)
}

/// The round in a title such as `Round 3 on 14 March` or `3. Runde`.
pub(super) fn round_in(title: &str) -> Option<String> {
    let title = title.replace([':', ','], " ");
    let (_, number) = find_round(&Vec::from_iter(title.split_whitespace()))?;
    Some(number.to_string())
}

/// The round of a worksheet that is called `Round 3`, `R3` or `3`.
pub(super) fn round_of_worksheet(name: &str) -> Option<String> {
    let number = name.trim().trim_start_matches(['R', 'r']).trim();
    let number = number.parse::<u8>().ok();
    round_in(name).or(number.map(|number| number.to_string()))
}

/// The event in a title such as `Winter Open: pairings for round 3`.
pub(super) fn event_in(title: &str) -> Option<String> {
    let is_generic = |word: &&str| {
        let is_listed = |it: &String| GENERIC_WORDS.split(' ').any(|generic| generic == it);
        cells::words(word).iter().all(is_listed) && word.parse::<u32>().is_err()
    };
    let mut words = Vec::from_iter(title.split_whitespace());
    words.truncate(find_round(&words).map_or(words.len(), |(place, _)| place));
    while words.pop_if(|word| is_generic(word)).is_some() {}
    let names_something = |word: &&str| !is_generic(word) && word.contains(char::is_alphabetic);
    // An export may begin with a web site's address, and pasted text with a code fence.
    let is_markup = title.contains("://") || title.starts_with('`');
    let is_event = words.iter().any(names_something) && !is_markup;
    let event = words.join(" ");
    is_event.then(|| event.trim_end_matches([':', ',', ';']).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_its_event_and_its_round() {
        for (title, event, round) in [
            ("Winter Open 2026", "Winter Open 2026", ""),
            ("Winter Open: pairings for round 3/7", "Winter Open", "3"),
            ("Club night – Round 2 (14 March)", "Club night", "2"),
            ("Stadtmeisterschaft, 4. Runde", "Stadtmeisterschaft", "4"),
            ("Round Robin Cup", "Round Robin Cup", ""),
            ("Paarungsliste der 2. Runde", "", "2"),
            ("Round 3 on 2026/01/10 at 14:00", "", "3"),
            ("Pairings/Results", "", ""),
            ("From https://results.example", "", ""),
            ("```csv", "", ""),
            ("Sheet1", "", ""),
            ("Feuille 1", "", ""),
        ] {
            let read = [event_in(title), round_in(title)].map(Option::unwrap_or_default);
            assert_eq!(read, [event, round], "{title}");
        }
    }
}
