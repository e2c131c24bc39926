//! The words and the blocks of numbers that a KataGo model file is made of.

use std::io::{BufRead, Read};

use crate::network::formats::error::{BadNetwork, LARGEST_NUMBER};

const LONGEST_WORD: usize = 200;
/// More white space than this in a row is no part of a model.
const LONGEST_GAP: usize = 4096;
const BINARY_MARK: &[u8] = b"@BIN@";
/// Smaller weights count as zero: a processor slows down a hundredfold on denormal products.
const SMALLEST_NUMBER: f32 = 1e-12;

pub struct Tokens<'a> {
    file: &'a mut dyn BufRead,
    word: Vec<u8>,
}

impl<'a> Tokens<'a> {
    pub fn new(file: &'a mut dyn BufRead) -> Self {
        Self { file, word: Vec::new() }
    }

    /// The next byte that is not white space, which is left unread.
    pub fn peek(&mut self) -> Result<Option<u8>, BadNetwork> {
        for _ in 0..LONGEST_GAP {
            match self.file.fill_buf()?.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => self.file.consume(1),
                other => return Ok(other),
            }
        }
        Err(BadNetwork::damaged("it has a long blank stretch"))
    }

    pub fn word(&mut self) -> Result<&str, BadNetwork> {
        self.peek()?.ok_or(BadNetwork::CutOff)?;
        self.word.clear();
        while self.word.len() <= LONGEST_WORD {
            let bytes = self.file.fill_buf()?;
            let length = bytes.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
            let is_whole = length < bytes.len() || bytes.is_empty();
            self.word.extend(&bytes[..length]);
            self.file.consume(length);
            if is_whole {
                break;
            }
        }
        let is_word = self.word.len() <= LONGEST_WORD && self.word.iter().all(u8::is_ascii_graphic);
        (str::from_utf8(&self.word).ok().filter(|_| is_word))
            .ok_or_else(|| BadNetwork::damaged("it has binary data where a word should be"))
    }

    fn parse<T: std::str::FromStr>(&mut self) -> Result<T, BadNetwork> {
        let parsed = self.word()?.parse();
        match parsed {
            Ok(number) => Ok(number),
            Err(_) if self.peek()?.is_none() => Err(BadNetwork::CutOff),
            Err(_) => Err(BadNetwork::damaged("it has a word where a number should be")),
        }
    }

    pub fn counts<const COUNT: usize>(&mut self) -> Result<[usize; COUNT], BadNetwork> {
        let mut counts = [0; COUNT];
        for count in &mut counts {
            *count = self.parse()?;
        }
        Ok(counts)
    }

    /// Memory is taken only as the numbers arrive.
    pub fn numbers(&mut self, count: usize) -> Result<Vec<f32>, BadNetwork> {
        let mut numbers: Vec<f32> = if self.peek()? == Some(BINARY_MARK[0]) {
            let (mut bytes, length) = (Vec::new(), BINARY_MARK.len() + 4 * count);
            if self.file.take(length as u64).read_to_end(&mut bytes)? < length {
                return Err(BadNetwork::CutOff);
            }
            let floats = bytes.strip_prefix(BINARY_MARK);
            let floats = floats.ok_or_else(|| BadNetwork::damaged("its weights have no mark"))?;
            floats.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect()
        } else {
            (0..count).map(|_| self.parse()).collect::<Result<_, _>>()?
        };
        let mut are_sound = true;
        for number in &mut numbers {
            are_sound &= number.abs() <= LARGEST_NUMBER;
            *number = if number.abs() < SMALLEST_NUMBER { 0.0 } else { *number };
        }
        are_sound.then_some(numbers).ok_or_else(|| BadNetwork::damaged("a weight is out of range"))
    }

    /// A number in a header, which is text in every kind of file.
    pub fn number(&mut self) -> Result<f32, BadNetwork> {
        let number = Some(self.parse::<f32>()?).filter(|number| number.abs() <= LARGEST_NUMBER);
        number.ok_or_else(|| BadNetwork::damaged("a number is out of range"))
    }
}
