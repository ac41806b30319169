//! `grundy survey`: threads take the games in turn, and the rows come out in order.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use grundy::{CatalogueEntry, Game, GameBuilder, Monitor, Options, Solver};
use grundy_report::runner;
use grundy_report::survey::{
    Allowance, Question, RowFormat, Rows, Survey, examine, is_template, parse_values, resident,
};

use crate::args::SurveyArgs;
use crate::failure::{Failure, Result};
use crate::output::Output;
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
        examine(
            &member(args, rules.as_ref(), word, settings),
            &args.ranges,
            args.quotient,
            &options,
            allowance,
        )
    };
    let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    // More threads than cores would only spend each game's budget on waiting.
    let threads = args.common.threads.map_or(cores, |most| most.min(cores)).get();
    if matches!(output, Output::Standard) {
        let mut print = |survey: &Survey, members| {
            output.write(monitor, |out| rows.write(out, survey, members).and_then(|()| out.flush()))
        };
        return finish(survey, threads, monitor, &judge, &mut print).map(drop);
    }
    let survey = finish(survey, threads, monitor, &judge, &mut |_, _| Ok(()))?;
    output.write(monitor, |out| rows.write(out, &survey, 0..survey.count()))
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
                runner::thread()
                    .spawn_scoped(scope, move || work(sender))
                    .map_err(Failure::no_thread)?;
            }
            let mut shown = 0;
            loop {
                terminal::count_games(done, count);
                let held = lock(&survey);
                let ready = (shown..count).find(|&at| !held.has_verdict(at)).unwrap_or(count);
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
    survey.sync()?;
    Ok(survey)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn question(args: &SurveyArgs, options: &Options) -> Result<Question> {
    let load = || Solver::new(options).load(args.common.game(&args.game));
    let over = args.over.iter().map(|(name, word)| Ok((name.clone(), parse_values(word)?)));
    Ok(Question {
        word: args.game.clone(),
        rules: (!is_template(&args.game)).then(load).transpose()?,
        over: over.collect::<Result<_>>()?,
        increasing: args.increasing,
        ranges: args.ranges.clone(),
        settings: args.common.set.clone(),
        flags: args
            .common
            .flags()
            .into_iter()
            .chain(args.quotient.then(|| "quotient".into()))
            .collect(),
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
            None => Ok(RowFormat::Text),
            Some(ending) => RowFormat::of_ending(ending).ok_or_else(|| {
                Failure::usage(
                    format!("no format of a survey has the ending `.{ending}`"),
                    "end the name in .txt, .csv, .json or .jsonl, or add `--format`",
                )
            }),
        },
    }
}
