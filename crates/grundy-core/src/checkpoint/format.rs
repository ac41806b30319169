//! The bytes of a checkpoint, as `docs/checkpoints.md` describes them.

use std::io::{self, Read, Write};

use num_bigint::BigInt;

use super::Origin;
use crate::interner::MAX_NESTING;
use crate::{Axis, Budget, Cells, Field, Layout, Position, Width, key};

const MAGIC: &[u8; 8] = b"GRUNDYCP";
/// Only a file with [`Subject::Sums`] is written in the latest version.
pub(super) const VERSION: u32 = 2;
/// The magic and the version, which every version starts with.
const HEAD: u64 = 12;
const CHECKSUM: u64 = 4;
/// A list is cut into sections of about this many bytes.
const LIST_BYTES: usize = 1 << 20;

const END: u8 = 0;
const BOX: u8 = 1;
const LIST: u8 = 2;
const PASSED: u8 = 3;

/// What a section's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Nimbers = 0,
    Outcomes = 1,
    /// The outcomes of typed positions, where sums are played whole.
    Typed = 2,
    /// The outcomes of misère sums, each as the tuple of its parts.
    Sums = 3,
}

/// The totals of a table's first cells, whose values were not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passed {
    pub(crate) subject: Subject,
    pub(crate) axes: Vec<Axis>,
    /// How often each value occurs there.
    pub(crate) times: Vec<u64>,
}

#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub(crate) boxes: Vec<(Subject, Layout, Cells)>,
    pub(crate) lists: Vec<(Subject, List)>,
    pub(crate) passed: Option<Passed>,
}

/// Positions with values, still as bytes, which have been found to be well formed.
#[derive(Debug)]
pub(crate) struct List(Vec<u8>);

#[derive(Debug)]
pub(super) enum Unreadable {
    Foreign,
    Version(u32),
    Damaged,
    Io(io::Error),
    Limit(crate::Error),
}

type Parsed<T> = Result<T, Unreadable>;

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Damaged } else { Self::Io(error) }
    }
}

impl From<crate::Error> for Unreadable {
    fn from(error: crate::Error) -> Self {
        Self::Limit(error)
    }
}

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    checksum: crc32fast::Hasher,
    /// The first failure, after which nothing is written.
    result: io::Result<()>,
    list: (Subject, Vec<u8>),
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: &'a mut dyn Write, origin: &Origin, has_sums: bool) -> Self {
        let (checksum, list) = (crc32fast::Hasher::new(), (Subject::Nimbers, Vec::new()));
        let mut writer = Self { out, checksum, result: Ok(()), list };
        writer.raw(MAGIC);
        writer.raw(&if has_sums { VERSION } else { 1 }.to_le_bytes());
        for text in [&origin.rules, &origin.constants, &origin.convention] {
            writer.counted(text.as_bytes());
        }
        writer
    }

    pub(crate) fn cells(&mut self, subject: Subject, layout: &Layout, cells: &Cells) {
        let size = cells.width().bytes();
        self.begin_box(subject, layout, cells.width());
        let bytes = &cells.bytes()[..cells.known_end() as usize * size];
        if cfg!(target_endian = "little") {
            self.counted(bytes);
        } else {
            let swapped = bytes.chunks(size).flat_map(|cell| cell.iter().rev().copied());
            self.counted(&swapped.collect::<Vec<_>>());
        }
    }

    /// As [`Self::cells`], for the values of the first `count` keys.
    pub(super) fn values(
        &mut self,
        subject: Subject,
        layout: &Layout,
        count: usize,
        value: &dyn Fn(usize) -> Option<u32>,
    ) {
        let width = Width::holding((0..count).filter_map(value).max().unwrap_or(0));
        self.begin_box(subject, layout, width);
        self.number((count * width.bytes()) as u64);
        let mut bytes = Vec::new();
        for start in (0..count).step_by(LIST_BYTES) {
            bytes.clear();
            for key in start..count.min(start + LIST_BYTES) {
                let cell = value(key).map_or(0, |value| !value);
                bytes.extend(cell.to_le_bytes().into_iter().take(width.bytes()));
            }
            self.raw(&bytes);
        }
    }

    pub(crate) fn entry(&mut self, subject: Subject, position: &Position, value: u32) {
        if subject != self.list.0 || self.list.1.len() >= LIST_BYTES {
            self.end_list();
        }
        self.list.0 = subject;
        put_number(&mut self.list.1, value.into());
        put_position(&mut self.list.1, position);
    }

    pub(super) fn passed(&mut self, passed: &Passed) {
        self.end_list();
        self.raw(&[PASSED, passed.subject as u8]);
        self.axes(&passed.axes);
        self.number(passed.times.len() as u64);
        passed.times.iter().for_each(|&times| self.number(times));
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.end_list();
        self.raw(&[END]);
        self.raw(&self.checksum.clone().finalize().to_le_bytes());
        self.result.and_then(|()| self.out.flush())
    }

    fn begin_box(&mut self, subject: Subject, layout: &Layout, width: Width) {
        self.raw(&[BOX, subject as u8, layout.tuple.into(), width as u8]);
        self.axes(&layout.axes().unwrap_or_default());
    }

    fn end_list(&mut self) {
        let list = std::mem::take(&mut self.list.1);
        if !list.is_empty() {
            self.raw(&[LIST, self.list.0 as u8]);
            self.counted(&list);
        }
    }

    fn axes(&mut self, axes: &[Axis]) {
        self.number(axes.len() as u64);
        for axis in axes {
            self.number(fold_sign(axis.low));
            self.number(axis.len);
        }
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.raw(bytes);
    }

    fn number(&mut self, number: u64) {
        let mut bytes = Vec::new();
        put_number(&mut bytes, number);
        self.raw(&bytes);
    }

    fn raw(&mut self, bytes: &[u8]) {
        if self.result.is_ok() {
            self.checksum.update(bytes);
            self.result = self.out.write_all(bytes);
        }
    }
}

fn fold_sign(int: i64) -> u64 {
    (int << 1 ^ int >> 63) as u64
}

fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn put_position(bytes: &mut Vec<u8>, position: &Position) {
    let mut put = |tag: u8, number: u64, rest: &[u8]| {
        bytes.push(tag);
        put_number(bytes, number);
        bytes.extend_from_slice(rest);
    };
    match position {
        Position::None => put(b'n', 0, &[]),
        Position::Int(int) => put(b'i', fold_sign(*int), &[]),
        Position::Big(int) => {
            let digits = int.to_signed_bytes_le();
            put(b'b', digits.len() as u64, &digits);
        }
        Position::Str(text) => put(b's', text.len() as u64, text.as_bytes()),
        Position::Tuple(items) => put(b't', items.len() as u64, &[]),
        Position::Set(items) => put(b'f', items.len() as u64, &[]),
    }
    if let Position::Tuple(items) | Position::Set(items) = position {
        items.iter().for_each(|item| put_position(bytes, item));
    }
}

/// Reads a whole file of `len` bytes, to see that it is of this version and as it was written.
pub(super) fn verify(mut input: impl Read, len: u64, budget: &Budget) -> Parsed<()> {
    let mut chunk = Vec::new();
    input.by_ref().take(HEAD).read_to_end(&mut chunk)?;
    let version = chunk.strip_prefix(MAGIC).ok_or(Unreadable::Foreign)?;
    let version = u32::from_le_bytes(version.try_into().map_err(|_| Unreadable::Damaged)?);
    let mut checksum = crc32fast::Hasher::new();
    let mut body = input.by_ref().take(len.saturating_sub(HEAD + CHECKSUM));
    while !chunk.is_empty() {
        budget.check()?;
        checksum.update(&chunk);
        chunk.clear();
        body.by_ref().take(LIST_BYTES as u64).read_to_end(&mut chunk)?;
    }
    if u32::from_le_bytes(Reader(input).array()?) != checksum.finalize() {
        return Err(Unreadable::Damaged);
    }
    if (1..=VERSION).contains(&version) { Ok(()) } else { Err(Unreadable::Version(version)) }
}

pub(super) struct Reader<R>(pub(super) R);

impl<R: Read> Reader<R> {
    /// From the start of a file that has been [verified](verify).
    pub(super) fn origin(&mut self) -> Parsed<Origin> {
        self.array::<{ HEAD as usize }>()?;
        let mut text = || self.number().and_then(|len| self.text(len));
        Ok(Origin { rules: text()?, constants: text()?, convention: text()? })
    }

    /// What follows the origin.
    pub(super) fn contents(&mut self, budget: &Budget) -> Parsed<Contents> {
        let mut contents = Contents::default();
        loop {
            budget.check()?;
            let [section] = self.array()?;
            if section == END {
                return Ok(contents);
            }
            let subject =
                self.choice(&[Subject::Nimbers, Subject::Outcomes, Subject::Typed, Subject::Sums])?;
            match section {
                BOX if matches!(subject, Subject::Nimbers | Subject::Outcomes) => {
                    let (layout, cells) = self.cells(budget)?;
                    contents.boxes.push((subject, layout, cells));
                }
                LIST => {
                    let list = self.number().and_then(|len| self.bytes(len))?;
                    entries(&list).try_for_each(|entry| entry.map(drop))?;
                    contents.lists.push((subject, List(list)));
                }
                PASSED => {
                    let axes = self.axes()?;
                    let times = (0..self.number()?).map(|_| self.number());
                    let times = times.collect::<Parsed<_>>()?;
                    contents.passed = Some(Passed { subject, axes, times });
                }
                _ => return Err(Unreadable::Damaged),
            }
        }
    }

    fn cells(&mut self, budget: &Budget) -> Parsed<(Layout, Cells)> {
        let tuple = self.choice(&[false, true])?;
        let width = self.choice(&[Width::Tiny, Width::U8, Width::U16, Width::U32])?;
        let layout = Layout { fields: self.axes()?.into_iter().map(Field::Int).collect(), tuple };
        let mut cells = Cells::new(layout.size(), width, budget)?;
        let len = usize::try_from(self.number()?).map_err(|_| Unreadable::Damaged)?;
        let bytes = cells.bytes_mut().get_mut(..len).ok_or(Unreadable::Damaged)?;
        self.0.read_exact(bytes)?;
        if cfg!(target_endian = "big") {
            bytes.chunks_mut(width.bytes()).for_each(<[u8]>::reverse);
        }
        // Compiled code relies on every value being within the width.
        let fits = |cell: &u8| *cell == 0 || u32::from(!cell) <= width.max_value();
        let is_sound = bytes.iter().fold(true, |all, cell| all & fits(cell));
        let is_whole = len.is_multiple_of(width.bytes()) && (tuple || layout.fields.len() == 1);
        if is_sound && is_whole { Ok((layout, cells)) } else { Err(Unreadable::Damaged) }
    }

    fn axes(&mut self) -> Parsed<Vec<Axis>> {
        let axes = (0..self.number()?)
            .map(|_| Ok(Axis { low: self.number().map(unfold_sign)?, len: self.number()? }));
        let axes = axes.collect::<Parsed<Vec<_>>>()?;
        let size = axes.iter().try_fold(1, |size: u64, axis| {
            axis.low.checked_add_unsigned(axis.len.checked_sub(1)?)?;
            size.checked_mul(axis.len)
        });
        let is_sound = !axes.is_empty() && size.is_some_and(|size| size <= key::INTERNED);
        if is_sound { Ok(axes) } else { Err(Unreadable::Damaged) }
    }

    fn position(&mut self, depth: usize) -> Parsed<Position> {
        let ([tag], number) = (self.array()?, self.number()?);
        Ok(match tag {
            b'n' if depth > 0 => Position::None,
            b'i' => Position::Int(unfold_sign(number)),
            b'b' => BigInt::from_signed_bytes_le(&self.bytes(number)?).into(),
            b's' => self.text(number)?.as_str().into(),
            b't' | b'f' if depth <= MAX_NESTING => {
                let mut items = Vec::new();
                for _ in 0..number {
                    items.push(self.position(depth + 1)?);
                }
                if tag == b't' { Position::tuple(items) } else { Position::set(items) }
            }
            _ => return Err(Unreadable::Damaged),
        })
    }

    fn choice<T: Copy>(&mut self, choices: &[T]) -> Parsed<T> {
        let [index] = self.array()?;
        choices.get(usize::from(index)).copied().ok_or(Unreadable::Damaged)
    }

    fn text(&mut self, len: u64) -> Parsed<String> {
        String::from_utf8(self.bytes(len)?).map_err(|_| Unreadable::Damaged)
    }

    fn bytes(&mut self, len: u64) -> Parsed<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.by_ref().take(len).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == len { Ok(bytes) } else { Err(Unreadable::Damaged) }
    }

    fn number(&mut self) -> Parsed<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Unreadable::Damaged)
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn unfold_sign(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

fn entries(bytes: &[u8]) -> impl Iterator<Item = Parsed<(Position, u32)>> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(move || {
        (!reader.0.is_empty()).then(|| {
            let value = u32::try_from(reader.number()?).ok().filter(|&value| value < u32::MAX);
            Ok((reader.position(0)?, value.ok_or(Unreadable::Damaged)?))
        })
    })
}

impl List {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Position, u32)> {
        entries(&self.0).map_while(Result::ok)
    }
}
