import { fireEvent, render, screen } from '@testing-library/svelte';
import { expect, test } from 'vitest';
import App from './App.svelte';

async function add(value) {
  await fireEvent.input(screen.getByLabelText('Idea'), { target: { value } });
  await fireEvent.click(screen.getByRole('button', { name: 'Add' }));
}

test('an idea is added and counted', async () => {
  render(App);
  await add('A recipe box');
  expect(screen.getByRole('listitem').textContent).toBe('A recipe box');
  expect(screen.getByRole('status').textContent).toBe('1 idea');
});

test('a blank idea is left out', async () => {
  render(App);
  await add('  ');
  expect(screen.queryByRole('listitem')).toBeNull();
});
