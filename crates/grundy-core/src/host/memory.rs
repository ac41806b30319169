//! How much memory the process and its threads have taken, and how much they may.

pub(crate) use system::{Thread, address_space, memory};

/// Windows sets memory aside for all of a mapping, touched or not.
pub(crate) const CHARGES_ADDRESSES: bool = cfg!(windows);

/// Resident and mapped bytes.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn usage() -> (u64, u64) {
    let stats = memory_stats::memory_stats();
    stats.map_or((0, 0), |stats| (stats.physical_mem as u64, stats.virtual_mem as u64))
}

/// WebAssembly's memory never shrinks, so the bytes in use are counted as they are allocated.
#[cfg(target_family = "wasm")]
pub(crate) fn usage() -> (u64, u64) {
    #[global_allocator]
    static COUNTED: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, usize::MAX);
    (COUNTED.allocated() as u64, COUNTED.allocated() as u64)
}

/// The bytes that another process holds, if the system says. A reading may take milliseconds.
pub fn resident_in(process: u32) -> Option<u64> {
    cfg_select! {
        target_os = "linux" => {
            let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
            let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
            Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
        }
        windows => {
            use winsafe::{HPROCESS, co::PROCESS};
            let access = PROCESS::QUERY_INFORMATION | PROCESS::VM_READ;
            let process = HPROCESS::OpenProcess(access, false, process).ok()?;
            Some(process.GetProcessMemoryInfo().ok()?.WorkingSetSize as u64)
        }
        _ => {
            let words = ["-o", "rss=", "-p", &process.to_string()];
            let printed = std::process::Command::new("/bin/ps").args(words).output().ok()?.stdout;
            Some(str::from_utf8(&printed).ok()?.trim().parse::<u64>().ok()? << 10)
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::read_to_string;
    use std::path::Path;

    use rustix::process::{Resource, getrlimit};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Thread(i32);

    impl Thread {
        pub(crate) fn current() -> Self {
            Self(rustix::thread::gettid().as_raw_nonzero().get())
        }

        /// The fresh memory that it has touched, freed or not, going by its page faults. A huge
        /// page counts as a small one. `None` once it has ended, or if the system does not say.
        pub(crate) fn touched(self) -> Option<u64> {
            let stat = read_to_string(format!("/proc/self/task/{}/stat", self.0)).ok()?;
            let faults: u64 = stat.rsplit_once(") ")?.1.split(' ').nth(7)?.parse().ok()?;
            // Some sandboxes count none, and a real thread has at least touched its stack.
            (faults > 0).then(|| faults * rustix::param::page_size() as u64)
        }
    }

    pub(crate) fn address_space() -> Option<u64> {
        getrlimit(Resource::As).current
    }

    pub(crate) fn memory() -> u64 {
        let info = rustix::system::sysinfo();
        let physical = info.totalram as u64 * u64::from(info.mem_unit);
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        groups.lines().filter_map(group_limit).fold(physical, u64::min)
    }

    /// The least limit of a control group and those above it, from `id:controllers:path`.
    fn group_limit(line: &str) -> Option<u64> {
        let (root, file, path) = match line.split_once(':')?.1.split_once(':')? {
            ("", path) => ("/sys/fs/cgroup", "memory.max", path),
            ("memory", path) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", path),
            _ => return None,
        };
        let limit = |group: &Path| {
            read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(limit).min()
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Thread;

    impl Thread {
        pub(crate) fn current() -> Self {
            Self
        }

        pub(crate) fn touched(self) -> Option<u64> {
            None
        }
    }

    /// Of the 4 GiB that 32 bits reach, some is lost between blocks.
    pub(crate) fn address_space() -> Option<u64> {
        (usize::BITS == 32).then_some(3 << 30)
    }

    /// 8 GiB is assumed where the system does not say.
    pub(crate) fn memory() -> u64 {
        physical().unwrap_or(8 << 30)
    }

    fn physical() -> Option<u64> {
        cfg_select! {
            windows => Some(winsafe::GlobalMemoryStatusEx().ok()?.ullTotalPhys),
            target_os = "macos" => {
                use sysctl::{Ctl, Sysctl};
                Ctl::new("hw.memsize").ok()?.value_string().ok()?.parse().ok()
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_seen_to_hold_what_it_has_touched() {
        let block = std::hint::black_box(vec![1_u8; 64 << 20]);
        let held = block.len() as u64..memory();
        assert!(held.contains(&usage().0));
        assert!(held.contains(&resident_in(std::process::id()).unwrap()));
    }
}
