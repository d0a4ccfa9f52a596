package dev.tidemark.registry.client;

import static dev.tidemark.registry.client.RegistryClientSettings.IDENTITY_POOL;
import static dev.tidemark.registry.client.RegistryClientSettings.LOGICAL_CLUSTER;
import static dev.tidemark.registry.client.RegistryClientSettings.TOKEN;
import static dev.tidemark.registry.client.RegistryClientSettings.URL;
import static dev.tidemark.registry.client.RegistryClientSettings.USER_INFO;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One server of a registry, with the credentials for it, which {@link #toString} leaves out. */
final class Endpoint {
    private static final int LAST_PORT = 65_535;

    private final String base;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final List<String> secrets = new ArrayList<>();

    private Endpoint(URI uri, Settings settings) {
        base = shown(uri);
        String login = settings.find(USER_INFO).orElse(uri.getUserInfo());
        String token = headerValue(settings, TOKEN).orElse(null);
        if (login != null && token != null) {
            throw new SettingException("Give the registry either a user and password or " + TOKEN.key() + ", not both");
        } else if ((login != null || token != null) && RegistryClientSettings.usesOAuth(settings)) {
            throw new SettingException("Give the registry either OAuth client credentials or "
                    + (token == null ? "a user and password" : TOKEN.key()) + ", not both");
        } else if (token != null) {
            headers.put("Authorization", "Bearer " + token);
            secrets.add(token);
        } else if (login != null) {
            if (!login.contains(":")) {
                throw new SettingException("The credentials for the registry must have the form USER:PASSWORD");
            }
            String encoded = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
            headers.put("Authorization", "Basic " + encoded);
            secrets.addAll(List.of(encoded, login.substring(login.indexOf(':') + 1)));
        }
        headerValue(settings, LOGICAL_CLUSTER).ifPresent(id -> headers.put("target-sr-cluster", id));
        headerValue(settings, IDENTITY_POOL).ifPresent(id -> headers.put("Confluent-Identity-Pool-Id", id));
    }

    static List<Endpoint> of(Settings settings) {
        return Arrays.stream(settings.get(URL).split(",", -1))
                .map(address -> new Endpoint(parse(address, settings, URL), settings))
                .toList();
    }

    HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path));
        headers.forEach(request::header);
        return request;
    }

    List<String> secrets() {
        return secrets;
    }

    @Override
    public String toString() {
        return base;
    }

    private static Optional<String> headerValue(Settings settings, Setting<String> setting) {
        Optional<String> value = settings.find(setting).map(String::strip);
        if (value.isPresent() && !value.get().matches("[!-~]+")) {
            throw wrong(settings, setting, "printable ASCII without spaces");
        }
        return value;
    }

    /** Parses an HTTP address. Errors do not quote it, since it may contain a password. */
    static URI parse(String address, Settings settings, Setting<String> setting) {
        String form = "an address such as http://HOST:PORT, with any user and password percent-encoded";
        try {
            URI uri = new URI(address.strip());
            boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (!http
                    || uri.getHost() == null
                    || uri.getPort() > LAST_PORT
                    || (setting.equals(URL) && (uri.getRawPath().contains("@") || uri.getRawQuery() != null))
                    || uri.getRawFragment() != null) {
                throw wrong(settings, setting, form);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw wrong(settings, setting, form);
        }
    }

    /** Returns an address without its credentials and its query. */
    static String shown(URI uri) {
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/+$", "");
    }

    private static SettingException wrong(Settings settings, Setting<?> setting, String form) {
        return new SettingException("Wrong value for " + settings.place(setting.key()) + ": it must be " + form);
    }
}
