//! How much memory the process holds, and how much it may.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A limit on how far the process may grow.
#[derive(Debug)]
pub(super) struct Allowance {
    pub(super) bytes: u64,
    /// The system's limit on address space, if there is one.
    pub(super) addresses: Option<u64>,
    /// The greatest resident size.
    ceiling: AtomicU64,
}

impl Allowance {
    pub(super) fn new(bytes: Option<u64>) -> Self {
        let addresses = system::address_space();
        let usable = || system::memory().min(addresses.unwrap_or(u64::MAX));
        let bytes = bytes.unwrap_or_else(|| usable() / 2);
        Self { bytes, addresses, ceiling: usage().0.saturating_add(bytes).into() }
    }

    pub(super) fn keep_within(&self, outer: &Self) {
        if outer.bytes >= self.bytes {
            self.ceiling.fetch_min(outer.ceiling.load(Relaxed), Relaxed);
        }
    }

    pub(super) fn has_room(&self, more: u64) -> bool {
        let (resident, mapped) = usage();
        // Past the limit on addresses an allocation aborts, so stay well short of it.
        more <= self.bytes
            && resident + more <= self.ceiling.load(Relaxed)
            && self.addresses.is_none_or(|limit| mapped + more <= limit - limit / 8)
    }
}

/// Resident and mapped bytes.
fn usage() -> (u64, u64) {
    let stats = memory_stats::memory_stats();
    stats.map_or((0, 0), |stats| (stats.physical_mem as u64, stats.virtual_mem as u64))
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::read_to_string;
    use std::path::Path;

    use rustix::process::{Resource, getrlimit};

    pub(super) fn address_space() -> Option<u64> {
        getrlimit(Resource::As).current
    }

    pub(super) fn memory() -> u64 {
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
    pub(super) fn address_space() -> Option<u64> {
        None
    }

    /// Assumed, where the system is not asked.
    pub(super) fn memory() -> u64 {
        8 << 30
    }
}
