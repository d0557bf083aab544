import { FolderOpen, Link, SunMoon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { lastLinks, route } from '../link/route';
import { openFiles } from '../models/open';
import { PAGES } from '../pages';
import { IconButton } from '../ui/controls';
import { linkTo } from './navigation';
import { notify } from './notices';
import { switchTheme } from './theme';

/** The address lags behind the settings, so the link is taken from them. */
async function copyLink(): Promise<void> {
  const { href } = new URL(lastLinks.peek()[route.peek().path] ?? location.hash, location.href);
  try {
    await navigator.clipboard.writeText(href);
    notify('link', { tone: 'note', title: 'The link is copied', lines: [href] });
  } catch {
    notify('link', { tone: 'note', title: 'This browser lets you copy the link only by hand', lines: [href] });
  }
}

export function Header(): VNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header class="site-header">
      <span class="brand">
        <img src="./icon.svg" alt="" width="26" height="26" />
        <b>zb</b> <span>playground</span>
      </span>
      <nav aria-label="Pages">
        {PAGES.map((page) => (
          <a href={linkTo(page)} aria-current={route.value.path === page.path ? 'page' : undefined}>
            <page.Icon size={17} />
            {page.title}
          </a>
        ))}
      </nav>
      <span class="actions">
        <button type="button" onClick={() => picker.current?.click()}>
          <FolderOpen size={17} />
          Open a model
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            openFiles([...(input.files ?? [])].map((file) => ({ path: file.name, file })));
            input.value = '';
          }}
        />
        <IconButton label="Copy the link" Icon={Link} onClick={copyLink} />
        <IconButton label="Switch between light and dark" Icon={SunMoon} onClick={switchTheme} />
      </span>
    </header>
  );
}
