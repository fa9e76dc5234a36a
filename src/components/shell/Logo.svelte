<script lang="ts"></script>

<svg viewBox="0 0 20 20" aria-hidden="true">
  <path fill="var(--role-tools)" d="M0 15h5v5H0zM7.5 15h5v5h-5zM15 15h5v5h-5z" />
  <path fill="var(--role-user)" d="M0 10h5v4H0zM7.5 10h5v4h-5zM15 10h5v4h-5z" />
  <path fill="var(--role-assistant)" d="M7.5 5h5v4h-5zM15 5h5v4h-5z" />
  <path fill="var(--role-results)" d="M15 0h5v4h-5z" />
</svg>

<style>
  svg {
    width: 1.125rem;
    height: 1.125rem;
  }
</style>
