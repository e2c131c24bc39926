//! Bytes to a tree. It takes what real programs write, but never guesses a move away.

use std::io::Read;

use super::error::{Error, MAX_FILE_BYTES, MAX_ITEMS, MAX_NESTING, excerpt};
use super::tree::{Collection, NodeId, Property};
use super::{encoding, servers};

impl Collection {
    /// Reads to the end of `source`, or just past the limit on a file's size.
    pub fn read_from(source: impl Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    /// Reads SGF or a server's format in any encoding. `CA` becomes UTF-8, as it will print.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        let text = encoding::decode(bytes);
        servers::convert(&text).unwrap_or_else(|| Self::parse_text(&text))
    }

    /// Reads SGF alone, and so needs none of the encodings' large tables.
    pub fn parse_text(text: &str) -> Result<Self, Error> {
        let mut tree = Parser { text, rest: text, tree: Self::empty(), items: 0 }.collection()?;
        for root in tree.roots().to_vec() {
            tree[root].set("CA", ["UTF-8"]);
        }
        Ok(tree)
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    tree: Collection,
    items: usize,
}

impl Parser<'_> {
    fn collection(mut self) -> Result<Collection, Error> {
        loop {
            let mut brackets = self.rest.match_indices('(').map(|(at, _)| at);
            let start = brackets.find(|&at| opens_tree(&self.rest[at + 1..]));
            let (stray, rest) = self.rest.split_at(start.unwrap_or(self.rest.len()));
            if !skip_space(stray).is_empty() {
                self.tree.stray_text.extend([stray.trim(), "\n"]);
            }
            self.rest = rest;
            match start {
                Some(_) => self.game()?,
                None if self.items == 0 => return Err(Error::NoGame),
                None => return Ok(self.tree),
            }
        }
    }

    /// Reads from a game's opening bracket to its closing one.
    fn game(&mut self) -> Result<(), Error> {
        // The node that each open variation branches from.
        let mut forks = Vec::new();
        let mut last = None;
        let mut in_node = false;
        loop {
            self.rest = skip_space(self.rest);
            match self.rest.bytes().next().ok_or(Error::CutOff)? {
                b'(' if forks.len() == MAX_NESTING => return Err(Error::TooDeep),
                b'(' => {
                    forks.push(last);
                    in_node = false;
                }
                b')' => {
                    last = forks.pop().flatten();
                    in_node = false;
                }
                b';' => (last, in_node) = (Some(self.node(last)?), true),
                _ => {
                    let node = match last {
                        Some(node) if in_node => node,
                        _ => self.node(last)?,
                    };
                    (last, in_node) = (Some(node), true);
                    let property = self.property(forks.len())?;
                    self.tree[node].properties.push(property);
                    continue;
                }
            }
            self.rest = &self.rest[1..];
            if forks.is_empty() {
                return Ok(());
            }
        }
    }

    fn node(&mut self, parent: Option<NodeId>) -> Result<NodeId, Error> {
        self.count_item()?;
        Ok(self.tree.add(parent))
    }

    fn count_item(&mut self) -> Result<(), Error> {
        self.items += 1;
        if self.items > MAX_ITEMS { Err(Error::TooManyItems) } else { Ok(()) }
    }

    fn property(&mut self, depth: usize) -> Result<Property, Error> {
        let (word, rest) = split_word(self.rest);
        if rest.is_empty() {
            return Err(Error::CutOff);
        }
        if word.is_empty() || !rest.starts_with('[') {
            return Err(self.syntax_error(self.rest));
        }
        // In old long names such as `AddBlack`, only the capitals count.
        let mut name = word.replace(|c: char| c.is_ascii_lowercase(), "");
        if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
            name = word.to_ascii_uppercase();
        }
        self.rest = rest;
        let mut values = Vec::with_capacity(1);
        while let Some(inside) = skip_space(self.rest).strip_prefix('[') {
            self.rest = inside;
            self.count_item()?;
            values.push(self.value(depth)?);
        }
        Ok(Property { name, values })
    }

    /// Reads a value and its closing bracket. A `]` with no SGF after it is taken as text.
    fn value(&mut self, depth: usize) -> Result<String, Error> {
        let inside = self.rest;
        let mut value = String::new();
        let mut open_brackets = 0_usize;
        let mut first_unescaped = None;
        let mut chars = inside.chars();
        loop {
            let c = chars.next().ok_or(Error::CutOff)?;
            let after = chars.as_str();
            match c {
                '\\' => {
                    let escaped = chars.next().ok_or(Error::CutOff)?;
                    open_brackets = open_brackets.saturating_sub(usize::from(escaped == ']'));
                    value.extend([c, escaped]);
                }
                ']' if ends_value(after, open_brackets > 0, depth) => break,
                ']' => {
                    first_unescaped.get_or_insert(after);
                    open_brackets = open_brackets.saturating_sub(1);
                    value.push_str("\\]");
                }
                _ => {
                    open_brackets += usize::from(c == '[');
                    value.push(c);
                }
            }
        }
        self.rest = chars.as_str();
        match first_unescaped {
            // The value has run on over junk and into the next property.
            Some(junk) if open_brackets > 0 => Err(self.syntax_error(junk)),
            _ => Ok(value),
        }
    }

    fn syntax_error(&self, from: &str) -> Error {
        let from = skip_space(from);
        let before = &self.text[..self.text.len() - from.len()];
        Error::Syntax { line: 1 + before.matches('\n').count(), text: excerpt(from) }
    }
}

fn skip_space(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}')
}

/// The name that `text` starts with, if any, and what follows it and any space.
fn split_word(text: &str) -> (&str, &str) {
    let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic());
    let rest =
        text.trim_start_matches(|c: char| is_name && (c.is_ascii_alphanumeric() || c == '_'));
    (&text[..text.len() - rest.len()], skip_space(rest))
}

/// Whether the text after a `;` can be a node, or the start of one that was cut off.
fn is_node(text: &str) -> bool {
    let (word, rest) = split_word(skip_space(text));
    rest.is_empty() || rest.starts_with(if word.is_empty() { &[';', '(', ')'][..] } else { &['['] })
}

/// Whether the text after a `(` is SGF, with or without its first semicolon.
fn opens_tree(text: &str) -> bool {
    let text = skip_space(text);
    text.strip_prefix(';').map_or_else(|| starts_with_short_name(text), is_node)
}

fn starts_with_short_name(text: &str) -> bool {
    let (word, rest) = split_word(text);
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    (1..=2).contains(&capitals) && rest.starts_with('[')
}

/// Whether a `]` closes its value, judging by the text `after` it. One that pairs with a `[` in
/// the value needs stronger evidence.
fn ends_value(after: &str, is_paired: bool, depth: usize) -> bool {
    let after = skip_space(after);
    match after.bytes().next() {
        None => true,
        Some(b'[') => !is_paired || !is_bracket_in_text(after),
        Some(b';') => is_node(&after[1..]),
        Some(b'(') => opens_tree(&after[1..]) || is_node(&after[1..]),
        Some(b')') => {
            let next = skip_space(&after[1..]);
            next.is_empty() || next.starts_with(['(', ')', ';']) || (depth == 1 && !is_paired)
        }
        Some(_) => {
            let (word, rest) = split_word(after);
            let is_name = !is_paired || !word.contains(|c: char| c.is_ascii_lowercase());
            !word.is_empty() && is_name && (rest.is_empty() || rest.starts_with('['))
        }
    }
}

/// Whether `text` starts like the end of `PB[name[5k][club]]`.
fn is_bracket_in_text(text: &str) -> bool {
    text[1..].find(['[', ']', '\\']).is_some_and(|at| text[1 + at..].starts_with("]]"))
}
