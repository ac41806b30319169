//! Names and comments that mean nothing to the target language, whatever the user wrote.

use super::Language;
use super::helpers::is_helper;

const OURS: &str = "grundy first_wins recurrence automaton numeration greedy_terms";
const PYTHON: &str = "False None True ValueError abs all and any as assert async await bin bool break class \
    continue def del divmod elif else enumerate except finally for from global if import in int is lambda \
    len list max min nonlocal not or pass pow raise range return set sorted str sum try tuple while with yield \
    zip __debug__";
const CPP: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char \
    char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    errno explicit export extern false float for friend goto i386 if inline int linux long mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast std stderr \
    stdin stdout struct switch template this thread_local throw true try typedef typeid typename \
    typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq";
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen i128 i64 if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// Gives out names, each once.
pub(super) struct Namer {
    language: Language,
    taken: Vec<String>,
}

impl Namer {
    pub(super) fn new(language: Language) -> Self {
        Self { language, taken: Vec::new() }
    }

    /// As near to `wanted` as the language allows.
    pub(super) fn name(&mut self, wanted: &str) -> String {
        let words = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_");
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'x');
        }
        // Capitals are for our tables, and in C++ for macros.
        if self.language != Language::Python || name.starts_with("TABLE") {
            name.make_ascii_lowercase();
        }
        let mut fresh = if self.is_reserved(&name) { format!("{name}_") } else { name.clone() };
        for number in 2.. {
            if !self.taken.contains(&fresh) {
                break;
            }
            fresh = format!("{name}_{number}");
        }
        self.taken.push(fresh.clone());
        fresh
    }

    fn is_reserved(&self, name: &str) -> bool {
        let keywords = match self.language {
            Language::Python => PYTHON,
            Language::Cpp => CPP,
            Language::Rust => RUST,
        };
        keywords.split(' ').chain(OURS.split(' ')).any(|word| word == name)
            || is_helper(name, self.language)
    }
}

/// `text` as line comments that cannot end early, run on into the next line, or name an encoding.
pub(super) fn comment(text: &str, language: Language) -> String {
    let marker = if language == Language::Python { "#" } else { "//" };
    let is_unseen = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}')
    };
    let line = |line: &str| {
        let line = line.replace(is_unseen, " ").replace("??/", "?? /");
        let line = line.replace("coding:", "coding :").replace("coding=", "coding =");
        let end = if line.trim_end().ends_with('\\') { "." } else { "" };
        format!("{marker} {line}").trim_end().to_owned() + end
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
