//! Names and dates as a search compares them.

impl crate::Game {
    /// Whether its tags hold all these words, whatever their case and accents.
    #[doc(hidden)]
    pub fn mentions(&self, words: &str) -> bool {
        let values = || self.tags.iter().map(|(_, value)| plain(value));
        (plain(words).split_whitespace()).all(|word| values().any(|value| value.contains(word)))
    }
}

pub(super) fn numbers(date: &str) -> Vec<u32> {
    let parts = date.trim().split(['.', '-', '/', ' ']);
    parts.map_while(|part| part.parse().ok()).collect()
}

/// Text in lower case, without punctuation or the accents of Latin letters.
pub(super) fn plain(text: &str) -> String {
    const ALIKE: &str = "aàáâãäåāăą cçćč dďđ eèéêëēėęě gğģ iìíîïīįı kķ lĺļľł nñńņň oòóôõöøōő rŕř \
        sśşšș tţťț uùúûüūůűų yýÿ zźżž её";
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let base = |letter: char| match letter {
        _ if !letter.is_alphanumeric() => ' ',
        _ if letter.is_ascii() => letter,
        _ => (ALIKE.split(' ').find(|alike| alike.contains(letter)))
            .and_then(|alike| alike.chars().next())
            .unwrap_or(letter),
    };
    let lower = text.to_lowercase();
    lower.chars().filter(|c| !is_accent(c)).map(base).collect()
}
