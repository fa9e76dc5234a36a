import { cleanup, fireEvent, render, screen } from '@testing-library/react';
import { afterEach, expect, test } from 'vitest';
import App from './App.jsx';

afterEach(cleanup);

function add(value) {
  fireEvent.change(screen.getByLabelText('Idea'), { target: { value } });
  fireEvent.click(screen.getByRole('button', { name: 'Add' }));
}

test('an idea is added and counted', () => {
  render(<App />);
  add('A recipe box');
  expect(screen.getByRole('listitem').textContent).toBe('A recipe box');
  expect(screen.getByRole('status').textContent).toBe('1 idea');
});

test('a blank idea is left out', () => {
  render(<App />);
  add('  ');
  expect(screen.queryByRole('listitem')).toBeNull();
});
