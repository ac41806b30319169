//! `grundy survey`: threads take the games in turn, and the rows come out in order.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use grundy::{CatalogueEntry, Game, GameBuilder, Monitor, Options, Solver};

use super::rows::Rows;
use super::{Allowance, Question, Survey, examine, family, is_template, resident};
use crate::args::{RowFormat, SurveyArgs};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::supervisor::STACK_BYTES;
use crate::terminal;

pub(crate) fn run(args: &SurveyArgs, options: &Options, monitor: &Monitor) -> Result<()> {
    let format = format(args)?;
    let output = args.out.as_deref().map_or(Ok(Output::Standard), Output::file)?;
    let question = question(args, options)?;
    let rules = question.rules.clone();
    let survey = Survey::open(question, args.checkpoint.as_deref())?;
    let allowance = args.common.memory.map(|bytes| Allowance { base: resident(), bytes });
    let (rows, options) = (Rows::new(format, &survey), options.clone().time(args.budget));
    let judge = |word: &str, settings: &[(String, String)]| {
        examine(&member(args, rules.as_ref(), word, settings), &args.ranges, &options, allowance)
    };
    let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    // More threads than cores would only spend each game's budget on waiting.
    let threads = args.common.threads.map_or(cores, |most| most.min(cores)).get();
    if matches!(output, Output::Standard) {
        let mut has_head = false;
        let mut print = |survey: &Survey, members| {
            let is_first = !std::mem::replace(&mut has_head, true);
            output.write(monitor, |out| write(out, &rows, survey, members, is_first))
        };
        return finish(survey, threads, monitor, &judge, &mut print).map(drop);
    }
    let survey = finish(survey, threads, monitor, &judge, &mut |_, _| Ok(()))?;
    output.write(monitor, |out| write(out, &rows, &survey, 0..survey.count(), true))
}

type Members = std::ops::Range<usize>;
type Judge<'a> = dyn Fn(&str, &[(String, String)]) -> grundy::Result<String> + Sync + 'a;

/// Gives every game a verdict, and shows `on_ready` each run of rows that follows the last.
fn finish(
    survey: Survey,
    threads: usize,
    monitor: &Monitor,
    judge: &Judge,
    on_ready: &mut dyn FnMut(&Survey, Members) -> Result<()>,
) -> Result<Survey> {
    let (count, pending) = (survey.count(), survey.pending());
    let mut done = count - pending.len();
    let (survey, pending) = (Mutex::new(survey), Mutex::new(pending.into_iter()));
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let work = |sender: mpsc::Sender<_>| {
            let next = || lock(&pending).next().filter(|_| !monitor.is_cancelled());
            while let Some(member) = next() {
                let (word, settings) = lock(&survey).member(member);
                drop(sender.send((member, judge(&word, &settings))));
            }
        };
        let lead = || -> Result<()> {
            for sender in std::iter::repeat_n(sender, threads) {
                let thread = thread::Builder::new().stack_size(STACK_BYTES);
                let started = thread.spawn_scoped(scope, move || work(sender));
                started
                    .map_err(|cause| Failure::Limit(format!("cannot start a thread: {cause}")))?;
            }
            let mut shown = 0;
            loop {
                terminal::count_games(done, count);
                let held = lock(&survey);
                let ready = (shown..count).find(|&at| held.verdicts[at].is_none()).unwrap_or(count);
                if ready > shown {
                    on_ready(&held, std::mem::replace(&mut shown, ready)..ready)?;
                }
                drop(held);
                if shown == count {
                    return Ok(());
                }
                let (member, verdict) = finished.recv().map_err(|_| Failure::Interrupted)?;
                lock(&survey).record(member, &verdict?)?;
                done += 1;
            }
        };
        lead().inspect_err(|_| monitor.cancel())
    })?;
    let mut survey = survey.into_inner().unwrap_or_else(PoisonError::into_inner);
    survey.sync().map(|()| survey)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write(
    out: &mut impl Write,
    rows: &Rows,
    survey: &Survey,
    members: Members,
    is_first: bool,
) -> io::Result<()> {
    if is_first {
        rows.write_head(out, survey)?;
    }
    let mut ready = members.filter_map(|member| Some((member, survey.row(member)?)));
    ready.try_for_each(|(member, row)| rows.write(out, survey, member, &row))?;
    out.flush()
}

fn question(args: &SurveyArgs, options: &Options) -> Result<Question> {
    let load = || Solver::new(options).load(args.common.game(&args.game));
    let over = args.over.iter().map(|(name, word)| Ok((name.clone(), family::values(word)?)));
    Ok(Question {
        word: args.game.clone(),
        rules: (!is_template(&args.game)).then(load).transpose()?,
        over: over.collect::<Result<_>>()?,
        increasing: args.increasing,
        ranges: args.ranges.clone(),
        settings: args.common.set.clone(),
        flags: args.common.flags(),
        budget: args.budget,
        memory: args.common.memory,
    })
}

/// A rule file is read once, so that an edit cannot reach only some of the rows.
fn member(
    args: &SurveyArgs,
    rules: Option<&Game>,
    word: &str,
    settings: &[(String, String)],
) -> GameBuilder {
    let is_listed = CatalogueEntry::all().any(|entry| entry.name() == word);
    let game = match rules.and_then(Game::rule_file).filter(|_| !is_listed) {
        Some(text) => args.common.vary(Game::source(text).name(word)),
        None => args.common.game(word),
    };
    settings.iter().fold(game, |game, (name, literal)| game.set_literal(name, literal))
}

fn format(args: &SurveyArgs) -> Result<RowFormat> {
    let ending = args.out.as_deref().and_then(Path::extension).map(|end| end.to_ascii_lowercase());
    match (args.format, args.common.json) {
        (Some(RowFormat::Text | RowFormat::Csv), true) => {
            Err(Failure::usage("`--json` and `--format` disagree", "give one of them"))
        }
        (Some(format), _) => Ok(format),
        (None, true) => Ok(RowFormat::Json),
        (None, false) => match ending.as_ref().and_then(|ending| ending.to_str()) {
            Some("csv") => Ok(RowFormat::Csv),
            Some("json" | "jsonl") => Ok(RowFormat::Json),
            None | Some("txt" | "text") => Ok(RowFormat::Text),
            Some(other) => Err(Failure::usage(
                format!("no format of a survey has the ending `.{other}`"),
                "end the name in .txt, .csv, .json or .jsonl, or add `--format`",
            )),
        },
    }
}
